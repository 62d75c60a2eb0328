package weka.classifiers.meta;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.function.UnaryOperator;

import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/** Rows of one header in the terms of a model's, matched by name as 'wekafusion predict' matches them. */
final class NameMatching {
  private final Instances model;
  private final Instances incoming;
  private final int[] sources;
  private final List<Map<String, Integer>> codes = new ArrayList<>();

  NameMatching(Instances model, Instances incoming) throws Exception {
    this.model = model;
    this.incoming = incoming.stringFreeStructure();
    List<String> names = new ArrayList<>();
    for (int column = 0; column < incoming.numAttributes(); column++) {
      String name = incoming.attribute(column).name();
      names.add(model.attribute(name) == null ? name : null); // A column with a name of the model's is spoken for.
    }
    sources = new int[model.numAttributes()];
    for (int column = 0; column < sources.length; column++) {
      String name = model.attribute(column).name();
      Attribute same = incoming.attribute(name);
      sources[column] = same != null ? same.index() : only(names, name, text -> tidy(text).toLowerCase(Locale.ROOT));
      if (sources[column] < 0 && column != model.classIndex()) {
        throw new Exception("The test data lacks a column that the model needs: '" + name + "'.");
      }
      codes.add(new HashMap<>());
    }
  }

  boolean suits(Instances header) {
    return incoming.equalHeaders(header) && sameDateFormats(header);
  }

  int classSource() {
    return sources[model.classIndex()];
  }

  Instance map(Instance row) throws Exception {
    double[] values = new double[sources.length];
    for (int column = 0; column < sources.length; column++) {
      int source = sources[column];
      if (source < 0 || row.isMissing(source)) {
        values[column] = Utils.missingValue();
      } else {
        values[column] = model.attribute(column).isNominal() ? code(column, row) : number(column, row);
      }
    }
    Instance mapped = new DenseInstance(row.weight(), values);
    mapped.setDataset(model);
    return mapped;
  }

  /** A label that was not seen in training is missing. */
  private double code(int column, Instance row) {
    int source = sources[column];
    boolean numeric = row.attribute(source).isNumeric();
    String text = numeric ? String.valueOf(row.value(source)) : row.stringValue(source);
    int code = codes.get(column).computeIfAbsent(text, key -> {
      List<String> labels = new ArrayList<>();
      Collections.list(model.attribute(column).enumerateValues()).forEach(label -> labels.add((String) label));
      int found = labels.contains(key) ? labels.indexOf(key) : only(labels, key, NameMatching::canonical);
      return found < 0 && numeric ? only(labels, key, label -> String.valueOf(parse(label))) : found;
    });
    return code < 0 ? Utils.missingValue() : code;
  }

  private double number(int column, Instance row) throws Exception {
    int source = sources[column];
    Attribute attribute = row.attribute(source);
    double value = attribute.isNumeric() ? row.value(source) : parse(row.stringValue(source));
    if (!Double.isFinite(value)) {
      throw new Exception("Column '" + attribute.name() + "': " + row.toString(source) + " is not a finite number.");
    }
    // WEKA reads a date that names no time zone as local time. The model was trained on such dates as UTC.
    if (attribute.isDate() && !attribute.getDateFormat().replaceAll("'[^']*'", "").matches(".*[zZX].*")) {
      value += TimeZone.getDefault().getOffset((long) value);
    }
    return value;
  }

  private boolean sameDateFormats(Instances header) {
    for (int column = 0; column < header.numAttributes(); column++) {
      if (!header.attribute(column).getDateFormat().equals(incoming.attribute(column).getDateFormat())) {
        return false;
      }
    }
    return true;
  }

  /** The place of the one text that has the same key as {@code wanted}, or -1. */
  private static int only(List<String> texts, String wanted, UnaryOperator<String> key) {
    List<String> keys = new ArrayList<>();
    texts.forEach(text -> keys.add(text == null ? null : key.apply(text)));
    int first = keys.indexOf(key.apply(wanted));
    return first == keys.lastIndexOf(key.apply(wanted)) ? first : -1;
  }

  private static String tidy(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC).trim();
  }

  /** A label without the differences that programs, not people, introduce: TRUE for True, 1.0 for 1. */
  private static String canonical(String label) {
    String text = tidy(label);
    return text.matches("(?i)true|false") ? text.toLowerCase(Locale.ROOT) : text.replaceFirst("(?<=\\d)\\.0+$", "");
  }

  private static double parse(String text) {
    return text.trim().matches("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?") ? Double.parseDouble(text) : Double.NaN;
  }
}
