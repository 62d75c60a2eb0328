"""The figures. Each is a function that fills the matplotlib figure that it is given."""
