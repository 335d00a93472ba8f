"""From a lab's or a clinic's own data to results, in three steps: read, check and compute.

Each analysis is a package. Its `__init__` declares the parameters as a `Request`, and imports
nothing heavy. `read.read(request)` gives a `Dataset`, `compute.compute(dataset)` a `Result`, and
`report.report(result)` its workbook. `steps.run` puts the checks between the first two.
"""
