# The paper's model: caret's gbm with its default grid and ten folds, tested on a fixed split.
# Prints the CPU seconds and the AUROC of each event. Only the first few are tuned, as that takes
# minutes; the rest get one fit from the middle of the grid.
suppressMessages({ library(caret); library(gbm) })
arguments <- commandArgs(trailingOnly = TRUE)
x <- as.matrix(read.csv(arguments[1]))
labels <- read.csv(arguments[2])
n_tuned <- as.integer(arguments[3])
tests <- labels$fold == 1
events <- labels[names(labels) != "fold"]
set.seed(0)

for (number in seq_along(events)) {
  y <- events[[number]]
  trains <- !is.na(y) & !tests
  time <- system.time(if (number <= n_tuned) {
    fit <- train(x[trains, ], factor(y[trains], 0:1, c("wild", "altered")), method = "gbm",
                 trControl = trainControl("cv", 10), verbose = FALSE)
    scores <- predict(fit, x[tests, ], type = "prob")$altered
  } else {
    fit <- gbm.fit(x[trains, ], y[trains], n.trees = 100, interaction.depth = 2, shrinkage = 0.1,
                   verbose = FALSE)
    scores <- predict(fit, x[tests, ], n.trees = 100)
  })
  altered <- scores[y[tests] %in% 1]
  wild <- scores[y[tests] %in% 0]
  auroc <- wilcox.test(altered, wild, exact = FALSE)$statistic / length(altered) / length(wild)
  cat(time[["user.self"]] + time[["sys.self"]], auroc, "\n")
}
