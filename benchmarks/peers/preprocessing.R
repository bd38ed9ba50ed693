# The R originals on the matrices of preprocessing.py, which are raw doubles in a folder.
# Prints each job's name and CPU seconds, and leaves its result beside the inputs.
setwd(commandArgs(trailingOnly = TRUE))
save_matrix <- function(x, name) writeBin(replace(as.double(x), is.na(x), NaN), name)
timed <- function(name, job) {
  capture.output(time <- system.time(result <- suppressMessages(job)))
  cat(name, time[["user.self"]] + time[["sys.self"]], "\n")
  save_matrix(result, name)
}
with_gaps <- function(x) replace(x, runif(length(x)) < 0.03, NA)
set.seed(0)

suppressMessages({
  library(DESeq2)
  library(sva)
  library(impute)
  library(preprocessCore)
  data(bladderdata, package = "bladderbatch")
})
counts <- matrix(as.integer(readBin("counts", "double", 1e8)), ncol = 500)
logs <- log2(t(t(counts) / colSums(counts)) * 1e6 + 1)
arrays <- Biobase::exprs(bladderEset)
batches <- bladderEset$batch
gapped <- with_gaps(arrays)
gapped_logs <- with_gaps(logs)
for (name in c("logs", "arrays", "batches", "gapped", "gapped_logs")) save_matrix(get(name), name)

timed("vst", varianceStabilizingTransformation(counts))
timed("vst_shortcut", vst(counts))
timed("quantiles", normalize.quantiles(logs))
timed("combat", ComBat(arrays, batches))
timed("combat_wide", ComBat(logs, seq_len(500) %% 20))
timed("anova", {
  left <- function(design) colSums(qr.resid(qr(design), t(arrays))^2)
  within <- left(model.matrix(~ factor(batches)))
  pf((left(matrix(1, 57)) - within) / 4 / (within / 52), 4, 52, lower.tail = FALSE)
})
timed("impute", impute.knn(gapped, k = 15)$data)
timed("impute_wide", impute.knn(gapped_logs, k = 15)$data)
