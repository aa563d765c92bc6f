\name{equipoise}
\alias{equipoise}
\alias{equipoise_program}
\alias{analyze}
\alias{design}
\alias{monitor}
\alias{review}
\alias{simulate_trial}
\title{Run an Equipoise Command}
\description{
  \code{equipoise} runs any command of the program, and the others each run their own.
  \code{equipoise_program} gives the program's path, from \env{EQUIPOISE_PROGRAM} or the
  \env{PATH}, or \code{""} if there is none.
}
\usage{
equipoise(.command, ...)
equipoise_program()
analyze(data, ...)
design(trial, ...)
monitor(trial, ...)
review(trial, ...)
simulate_trial(trial, ...)
}
\arguments{
  \item{.command}{A command, such as \code{"design"} or \code{"dose next"}.}
  \item{data}{The patients: a data frame, or a path.}
  \item{trial}{A path, or the text of a trial file.}
  \item{...}{Its files without names, and its flags by name, with \code{_} for \code{-}. A file is
    a path, a data frame, or text of more than one line. \code{TRUE} sets a switch.}
}
\value{
  The command's JSON result as a list, whose tables are data frames. A batch gives a data frame.
  Its warnings are raised as R warnings. A failure is an error of class \code{equipoise_error},
  and also \code{equipoise_input_error} if the input is at fault.
}
\examples{
if (equipoise_program() != "") {
  plan <- design(equipoise("init", "survival")$text, trials = 2000)
  print(plan$endpoints[c("name", "power", "simulated_power")])

  result <- analyze(ToothGrowth, arm = "supp", control = "VC", outcome = "len")
  print(result$primary$estimate)
}
}
