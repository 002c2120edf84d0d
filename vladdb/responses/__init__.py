"""The workbook in which a unit answers its alerts: its form, how it is written, and how a returned one is recorded."""
