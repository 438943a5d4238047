"""From the bytes of a user's file to rows that the engine can train on.

    grid.read_grid        bytes -> cells of text (delimited, workbook)
    layout.find_table     cells -> named columns, without titles, units, totals and blank rows
    columns.read_columns  named columns -> numbers and categories (numerals)
    plan.make_plan        which column is the target, and which are features (roles)
    build.select_rows     training and test rows (target, split), for build.build_dataset

`reading.read_table` runs the first three, which need no target. Every step appends what it did to a
list of notes. Importing a step loads Arrow, so do it only once there is a file to read.
"""
