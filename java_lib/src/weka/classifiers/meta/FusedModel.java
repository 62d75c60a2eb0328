package weka.classifiers.meta;

import weka.classifiers.misc.InputMappedClassifier;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/**
 * A model exported by wekafusion. It predicts, and cannot be trained here.
 *
 * <p>It extends InputMappedClassifier because WEKA lets only that class see test files with another header. The
 * matching is our own: a column that is absent, or of the wrong type, is an error and not a run of missing values.
 */
public class FusedModel extends InputMappedClassifier {
  private static final long serialVersionUID = 1L;

  private double[] factors;
  private IsolatedRows[] members;
  private double[] weights;
  private String rule;
  private IsolatedRows meta;
  private double scale;
  private double[] offsets;
  private double floor;
  private boolean[] offered;
  private double[] prior;
  private String summary = "FusedModel: no model is loaded.";

  private transient NameMatching matching;

  /** Members see each column's number times its factor. */
  public void setColumns(Instances header, double[] factors) {
    setModelHeader(header);
    this.factors = factors;
  }

  /** The members' answers go to {@code meta} or, if that is null, to a rule of {@link FixedRules}. */
  public void setMembers(IsolatedRows[] members, double[] weights, String rule, IsolatedRows meta) {
    this.members = members;
    this.weights = weights;
    this.rule = rule;
    this.meta = meta;
  }

  /** What the rule "log-pool" needs besides the weights. */
  public void setLogPool(double scale, double[] offsets, double floor) {
    this.scale = scale;
    this.offsets = offsets;
    this.floor = floor;
  }

  /** Only offered classes are predicted. A row that gets no answer gets the prior. */
  public void setClasses(boolean[] offered, double[] prior) {
    this.offered = offered;
    this.prior = prior;
  }

  public void describe(String summary) {
    this.summary = summary;
  }

  @Override
  public String globalInfo() {
    return "A model exported by wekafusion. Load it and re-evaluate it on a test set; train it with 'wekafusion fit'.";
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    throw new Exception("A FusedModel is trained by 'wekafusion fit'. Here it can only be loaded (-l) and tested (-T).");
  }

  /** WEKA may map a row twice, so the factors are not applied here. */
  @Override
  public synchronized Instance constructMappedInstance(Instance incoming) throws Exception {
    if (matching == null || !matching.suits(incoming.dataset())) {
      matching = new NameMatching(m_modelHeader, incoming.dataset());
    }
    return matching.map(incoming);
  }

  @Override
  public synchronized int getMappedClassIndex() throws Exception {
    if (matching == null || matching.classSource() < 0) {
      throw new Exception("The test data has no column '" + m_modelHeader.classAttribute().name() + "'.");
    }
    return matching.classSource();
  }

  @Override
  public double[] distributionForInstance(Instance incoming) throws Exception {
    double[] values = constructMappedInstance(incoming).toDoubleArray();
    for (int column = 0; column < values.length; column++) {
      values[column] *= factors[column];
    }
    double[][] answers = new double[members.length][];
    for (int member = 0; member < members.length; member++) {
      answers[member] = members[member].predict(values);
    }
    double[] fused = FixedRules.answered(meta == null ? combine(answers) : stack(answers));
    boolean cut = false;
    for (int label = 0; label < fused.length; label++) {
      if (!offered[label]) {
        fused[label] = 0;
        cut = true;
      }
    }
    return Utils.sum(fused) == 0 ? prior.clone() : cut ? FixedRules.normalised(fused) : fused;
  }

  @Override
  public double classifyInstance(Instance incoming) throws Exception {
    return Utils.maxIndex(distributionForInstance(incoming));
  }

  private double[] combine(double[][] answers) {
    return rule.equals("log-pool")
        ? FixedRules.logPool(answers, weights, scale, offsets, floor)
        : FixedRules.apply(rule, answers, weights);
  }

  private double[] stack(double[][] answers) throws Exception {
    double[] values = new double[answers.length * prior.length + 1];
    int column = 0;
    for (double[] answer : answers) {
      for (double probability : answer) {
        values[column++] = Double.isFinite(probability) ? probability : Utils.missingValue();
      }
    }
    return meta.predict(values);
  }

  @Override
  public String toString() {
    return summary;
  }

  public static void main(String[] arguments) {
    runClassifier(new FusedModel(), arguments);
  }
}
