package weka.classifiers.functions;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

import weka.classifiers.AbstractClassifier;
import weka.clusterers.MakeDensityBasedClusterer;
import weka.clusterers.SimpleKMeans;
import weka.core.Attribute;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.Utils;
import weka.filters.Filter;
import weka.filters.unsupervised.attribute.Remove;

/**
 * The radial basis function network of WEKA 3.4.1 to 3.4.3, assembled from parts that WEKA still has.
 *
 * <p>k-means clusters the training rows with the class removed and nothing standardised. A row's features are its
 * density under each cluster, without priors and not normalised. Logistic regression is fitted to those features.
 */
public class RBFNetwork2004 extends AbstractClassifier {
  private static final long serialVersionUID = 1L;

  private int clusters = 2;
  private int seed = 1;
  private double ridge = 1e-8;

  private Remove withoutClass;
  private MakeDensityBasedClusterer basis;
  private Instances featureFormat;
  private Logistic output;

  public String globalInfo() {
    return "Logistic regression on each row's density under k-means clusters: WEKA's RBFNetwork as designed in 2004.";
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities result = super.getCapabilities();
    result.disableAll();
    result.enable(Capability.NOMINAL_ATTRIBUTES);
    result.enable(Capability.NUMERIC_ATTRIBUTES);
    result.enable(Capability.MISSING_VALUES);
    result.enable(Capability.NOMINAL_CLASS);
    result.enable(Capability.MISSING_CLASS_VALUES);
    return result;
  }

  @Override
  public void buildClassifier(Instances given) throws Exception {
    getCapabilities().testWithFail(given);
    Instances data = new Instances(given);
    data.deleteWithMissingClass();

    withoutClass = new Remove();
    withoutClass.setAttributeIndicesArray(new int[] {data.classIndex()});
    withoutClass.setInputFormat(data);
    Instances inputs = Filter.useFilter(data, withoutClass);

    SimpleKMeans means = new SimpleKMeans();
    means.setNumClusters(clusters);
    means.setSeed(seed);
    basis = new MakeDensityBasedClusterer(means);
    basis.setMinStdDev(1e-6);
    basis.buildClusterer(inputs);

    ArrayList<Attribute> attributes = new ArrayList<>();
    for (int cluster = 0; cluster < basis.numberOfClusters(); cluster++) {
      attributes.add(new Attribute("density" + cluster));
    }
    attributes.add(data.classAttribute().copy("class"));
    featureFormat = new Instances("densities", attributes, 0);
    featureFormat.setClassIndex(attributes.size() - 1);

    Instances features = new Instances(featureFormat, data.size());
    for (int row = 0; row < data.size(); row++) {
      features.add(features(inputs.get(row), data.get(row).classValue()));
    }
    output = new Logistic();
    output.setRidge(ridge);
    output.setMaxIts(-1);
    output.buildClassifier(features);
  }

  @Override
  public double[] distributionForInstance(Instance row) throws Exception {
    withoutClass.input(row);
    return output.distributionForInstance(features(withoutClass.output(), Utils.missingValue()));
  }

  private Instance features(Instance input, double label) throws Exception {
    double[] logs = basis.logDensityPerClusterForInstance(input);
    double[] values = new double[logs.length + 1];
    for (int cluster = 0; cluster < logs.length; cluster++) {
      values[cluster] = Math.exp(logs[cluster]);
      if (Double.isInfinite(values[cluster])) {
        throw new ArithmeticException("A cluster density overflows: too many columns hardly vary.");
      }
    }
    values[logs.length] = label;
    Instance result = new DenseInstance(input.weight(), values);
    result.setDataset(featureFormat);
    return result;
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = new ArrayList<>();
    options.add(new Option("\tNumber of clusters (default 2).", "B", 1, "-B <number>"));
    options.add(new Option("\tSeed for k-means (default 1).", "S", 1, "-S <seed>"));
    options.add(new Option("\tRidge of the logistic regression (default 1e-8).", "R", 1, "-R <ridge>"));
    options.addAll(Collections.list(super.listOptions()));
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    clusters = Integer.parseInt(option('B', options, "2"));
    seed = Integer.parseInt(option('S', options, "1"));
    ridge = Double.parseDouble(option('R', options, "1e-8"));
    super.setOptions(options);
  }

  private static String option(char flag, String[] options, String otherwise) throws Exception {
    String value = Utils.getOption(flag, options);
    return value.isEmpty() ? otherwise : value;
  }

  @Override
  public String[] getOptions() {
    List<String> options = new ArrayList<>();
    Collections.addAll(options, "-B", String.valueOf(clusters), "-S", String.valueOf(seed), "-R", String.valueOf(ridge));
    Collections.addAll(options, super.getOptions());
    return options.toArray(new String[0]);
  }

  @Override
  public String toString() {
    return output == null ? "RBFNetwork2004: no model built yet." : "RBF network (2004 design)\n\n" + output;
  }

  public static void main(String[] arguments) {
    runClassifier(new RBFNetwork2004(), arguments);
  }
}
