"""From the bytes of a user's file to a Dataset, in one pipeline:

text, workbook   decode and split: bytes to a grid of cells
header, footer   find the table among titles, names, units and totals
column_reader    type each column, with numerals, dates and categories
roles            choose the target and the features
dataset          check the choice, and hold out test rows

`table.read_table` runs the first three. Every guess is told in a note, or else asked as a question.
"""
