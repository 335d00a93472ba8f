"""From a lab's or a clinic's own data to results.

Each analysis is a package. Its `__init__` declares the parameters as a `Request`, and imports
nothing heavy; `compute.analyze(request)` gives a `Result`; `report.report(result)` its workbook.
The modules here are what the analyses share.
"""
