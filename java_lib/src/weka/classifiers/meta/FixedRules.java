package weka.classifiers.meta;

import java.util.Arrays;

import weka.core.Utils;

/** The rules of wekafusion/fusion/votes.py, rules.py and log_pool.py, for one row of answers[member][class]. */
final class FixedRules {
  private static final String[] SIX = {"mean", "minimum", "maximum", "median", "trimmed-mean", "product"};

  private FixedRules() {}

  /** "only" hands on the one member's answer, "average" uses the weights, and the other rules ignore them. */
  static double[] apply(String rule, double[][] given, double[] weights) {
    double[][] answers = Arrays.stream(given).map(FixedRules::answered).toArray(double[][]::new);
    int classes = answers[0].length;
    double[] scores = new double[classes];
    switch (rule) {
      case "only":
        return answers[0];
      case "average":
      case "mean":
        double largest = weights[Utils.maxIndex(weights)];
        for (int member = 0; member < answers.length; member++) {
          add(scores, answers[member], rule.equals("mean") ? 1 : weights[member] / largest);
        }
        return normalised(normalised(scores));
      case "mean-of-rules":
        for (String each : SIX) {
          add(scores, apply(each, answers, weights), 1);
        }
        return Arrays.stream(scores).map(score -> score / SIX.length).toArray();
      default:
        double[][] voters = Arrays.stream(answers).filter(answer -> Utils.sum(answer) > 0).toArray(double[][]::new);
        if (voters.length > 0) {
          scores = rule.equals("product") ? product(voters) : ranked(rule, voters);
        }
        return Utils.sum(scores) > 0 ? normalised(scores) : apply("mean", answers, weights);
    }
  }

  static double[] logPool(double[][] answers, double[] weights, double scale, double[] offsets, double floor) {
    double[] scores = offsets.clone();
    boolean any = false;
    for (int member = 0; member < answers.length; member++) {
      double[] support = Arrays.stream(answered(answers[member]))
          .map(probability -> Math.log1p(Math.min(Math.max(probability, 0), 1) / floor) / Math.log1p(1 / floor))
          .toArray();
      any |= Utils.sum(support) > 0;
      add(scores, support, scale * weights[member]);
    }
    return any ? Utils.logs2probs(scores) : new double[scores.length];
  }

  /** A copy, or zeros if there is a NaN or an infinity: the member abstains. */
  static double[] answered(double[] answer) {
    return Arrays.stream(answer).allMatch(Double::isFinite) ? answer.clone() : new double[answer.length];
  }

  static double[] normalised(double[] scores) {
    double total = Utils.sum(scores);
    return total > 0 ? Arrays.stream(scores).map(score -> score / total).toArray() : scores;
  }

  private static void add(double[] total, double[] answer, double weight) {
    for (int label = 0; label < total.length; label++) {
      total[label] += weight * answer[label];
    }
  }

  private static double[] ranked(String rule, double[][] voters) {
    int top = voters.length - 1;
    int first = rule.equals("maximum") ? top : rule.equals("median") ? top / 2 : 0;
    if (rule.equals("trimmed-mean") && voters.length > 2) {
      first = 1;
    }
    int last = rule.equals("minimum") || rule.equals("maximum") ? first : top - first;
    double[] scores = new double[voters[0].length];
    for (int label = 0; label < scores.length; label++) {
      int column = label;
      double[] ascending = Arrays.stream(voters).mapToDouble(answer -> answer[column]).sorted().toArray();
      scores[label] = Utils.sum(Arrays.copyOfRange(ascending, first, last + 1));
    }
    return scores;
  }

  private static double[] product(double[][] voters) {
    double[] logs = new double[voters[0].length];
    for (double[] answer : voters) {
      add(logs, Arrays.stream(answer).map(Math::log).toArray(), 1);
    }
    double best = logs[Utils.maxIndex(logs)];
    return Arrays.stream(logs).map(log -> Double.isFinite(best) ? Math.exp(log - best) : 0).toArray();
  }
}
