# WGCNA with its defaults and a minimum size of 10. Prints R's BLAS, on which its time
# depends, and then the CPU seconds and each gene's module.
suppressMessages(library(WGCNA))
x <- t(as.matrix(read.csv(commandArgs(trailingOnly = TRUE)[1], row.names = 1)))
time <- system.time(
  found <- blockwiseModules(x, minModuleSize = 10, numericLabels = TRUE, nThreads = 1, verbose = 0)
)
cat("\n", extSoftVersion()[["BLAS"]], "\n", time[["user.self"]] + time[["sys.self"]], found$colors, "\n")
