# The fastest per-event peer: a cross-validated elastic net for each event, in each outer fold.
# Prints the CPU seconds and the AUROC of each event.
suppressMessages(library(glmnet))
files <- commandArgs(trailingOnly = TRUE)
x <- as.matrix(read.csv(files[1]))
labels <- read.csv(files[2])
folds <- labels$fold %% 5
set.seed(0)

for (y in labels[names(labels) != "fold"]) {
  known <- !is.na(y)
  scores <- numeric(length(y))
  time <- system.time(for (fold in unique(folds)) {
    train <- known & folds != fold
    fit <- cv.glmnet(x[train, ], y[train], family = "binomial", alpha = 0.15, nfolds = 3, nlambda = 20)
    scores[folds == fold] <- predict(fit, x[folds == fold, ], s = "lambda.min")
  })
  auroc <- wilcox.test(scores[known & y == 1], scores[known & y == 0], exact = FALSE)$statistic
  cat(time[["user.self"]] + time[["sys.self"]], auroc / sum(y[known]) / sum(1 - y[known]), "\n")
}
