"""The figures printed by Tsoumakas, Angelis and Vlahavas (2005), as far as they are legible in our copy."""

from wekafusion.methods import PAPER_METHODS

SHORT_NAMES = dict(
    zip(PAPER_METHODS, ["ES", "V", "V Tuk", "V Hsu", "V S&K", "WV", "WV Tuk", "WV Hsu", "WV S&K", "SMT"], strict=True)
)

# Table 2, column Weighted Voting (All). Its rows follow WEKA's file names in alphabetical order, not Table 1's ids.
WEIGHTED_VOTE = {
    "anneal": 0.0240,
    "audiology": 0.1566,
    "autos": 0.1757,
    "balance-scale": 0.1076,
    "breast-cancer": 0.2637,
    "breast-w": 0.0293,
    "car": 0.0255,
    "cmc": 0.4582,
    "colic": 0.1454,
    "credit-a": 0.1312,
    "credit-g": 0.2318,
    "dermatology": 0.0245,
    "diabetes": 0.2337,
    "ecoli": 0.1293,
    "glass": 0.2544,
    "heart-c": 0.1684,
    "heart-h": 0.1725,
    "heart-s": 0.6599,
    "heart-statlog": 0.1676,
    "heart-v": 0.6500,
    "hepatitis": 0.1529,
    "hypothyroid": 0.0179,
    "image": 0.0165,
    "ionosphere": 0.0740,
    "iris": 0.0483,
    "kr-vs-kp": 0.0053,
    "labor": 0.0558,
    "lymph": 0.1639,
    "primary-tumor": 0.5436,
    "satimage": 0.0822,
    "segment": 0.0158,
    "sonar": 0.1427,
    "soybean": 0.0626,
    "tic-tac-toe": 0.0170,
    "vehicle": 0.2379,
    "vote": 0.0391,
    "vowel": 0.0116,
    "waveform": 0.1538,
    "wine": 0.0084,
    "zoo": 0.0391,
}

# Table 2, row 34.
TIC_TAC_TOE = dict(
    zip(PAPER_METHODS, [0.0144, 0.0175, 0.0175, 0.0177, 0.0177, 0.0170, 0.0175, 0.0177, 0.0177, 0.0060], strict=True)
)

# The one legible figure in Table 2's last line. From its place it appears to be that of Evaluation and Selection.
GEOMETRIC_MEANS = {"select-best": 0.0832}

# Section 5.
GROUP_SIZES = {"tukey": 6.99, "hsu": 6.11, "scott-knott": 5.53}

# Table 3: the row's significant wins and losses against the column. As printed, it is not quite symmetric.
_TABLE_3 = """
     -  6:6 2:5 1:6 1:4 5:6 2:5 2:6 1:5 4:5
    6:6  -  1:4 0:5 1:6 0:2 1:4 0:5 1:6 4:7
    5:2 4:1  -  0:1 0:1 4:1 0:0 0:1 0:1 4:2
    6:1 5:0 1:0  -  0:1 4:0 1:0 0:0 1:1 4:2
    4:1 6:1 1:0 1:0  -  5:1 1:0 0:0 0:0 5:2
    6:5 2:0 1:4 0:4 1:5  -  1:4 0:4 1:5 4:6
    5:2 4:1 0:0 0:1 0:1 4:1  -  0:1 0:1 3:2
    6:2 5:0 1:0 0:0 0:0 4:0 1:0  -  0:0 5:2
    5:1 6:1 1:0 1:1 0:0 5:1 1:0 0:0  -  5:3
    5:4 7:4 2:4 2:4 4:5 5:3 2:4 2:5 3:5  -
"""
WINS_AND_LOSSES = {
    row: dict(zip(PAPER_METHODS, line.split(), strict=True))
    for row, line in zip(PAPER_METHODS, _TABLE_3.strip().splitlines(), strict=True)
}
