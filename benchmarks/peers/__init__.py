"""Genotell beside the programs that it replaces, in CPU seconds on one thread.

R's packages are Debian's (``r-cran-glmnet``, ``r-bioc-deseq2`` and so on); GSEApy is on PyPI.
"""
