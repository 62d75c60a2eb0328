package weka.classifiers.meta;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

import weka.classifiers.Classifier;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.NormalizableDistance;

/**
 * A fitted classifier whose answer for a row depends on that row alone.
 *
 * <p>IBk and LWL widen their distance's ranges with each row that they predict, so the ranges are put back afterwards,
 * wherever in the model they are. Many classifiers write to their own state as they predict, so threads take turns.
 */
public final class IsolatedRows implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Classifier classifier;
  private final Instances header;
  private final List<NormalizableDistance> distances = new ArrayList<>();
  private final List<double[][]> trainedRanges = new ArrayList<>();

  public IsolatedRows(Classifier classifier, Instances header) throws Throwable {
    this.classifier = classifier;
    this.header = header;
    for (NormalizableDistance distance : ObjectGraphs.find(classifier, NormalizableDistance.class)) {
      if (distance.getInstances() != null) {
        double[][] ranges = distance.getRanges().clone();
        for (int column = 0; column < ranges.length; column++) {
          ranges[column] = ranges[column].clone();
        }
        distances.add(distance);
        trainedRanges.add(ranges);
      }
    }
  }

  /** The class probabilities for a row laid out as the header is. Its class is not read. */
  public synchronized double[] predict(double[] values) throws Exception {
    Instance row = new DenseInstance(1.0, values);
    row.setDataset(header);
    row.setClassMissing(); // This copies the values, so the caller's stay as they are.
    try {
      double[] answer = classifier.distributionForInstance(row);
      if (answer.length != header.numClasses()) {
        throw new Exception("it did not give " + header.numClasses() + " probabilities for each row");
      }
      return answer.clone(); // JRip hands out its own array.
    } finally {
      restoreRanges();
    }
  }

  /** The same for rows that follow one another in one array, which crosses from Python in one step. */
  public double[] predictAll(double[] cells) throws Exception {
    int width = header.numAttributes();
    int classes = header.numClasses();
    double[] values = new double[width];
    double[] answers = new double[cells.length / width * classes];
    for (int row = 0; row < cells.length / width; row++) {
      System.arraycopy(cells, row * width, values, 0, width);
      System.arraycopy(predict(values), 0, answers, row * classes, classes);
    }
    return answers;
  }

  private void restoreRanges() throws Exception {
    for (int index = 0; index < distances.size(); index++) {
      double[][] trained = trainedRanges.get(index);
      double[][] current = distances.get(index).getRanges();
      for (int column = 0; column < trained.length; column++) {
        System.arraycopy(trained[column], 0, current[column], 0, trained[column].length);
      }
    }
  }

  @Override
  public synchronized String toString() {
    return classifier.toString();
  }
}
