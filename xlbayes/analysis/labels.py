"""What a reader calls each column of a result, with a line that explains it."""

from collections.abc import Collection
from typing import NamedTuple


class Label(NamedTuple):
    """A column's name for people. Files and frames keep the name for programs."""

    text: str
    meaning: str


_SHARED = {
    "measure": ("Measure", "What is summarised or tested."),
    "n": ("n", "How many cases the row rests on."),
    "mean": ("Mean", "The estimate for the group, in which each participant counts equally."),
    "sd": ("SD", "The standard deviation across participants."),
    "low": ("95% CI, lower", "The lower limit of the 95% confidence interval."),
    "high": ("95% CI, upper", "The upper limit of the 95% confidence interval."),
    "a": ("A", "The first of the two that are compared."),
    "b": ("B", "The second of the two that are compared."),
    "difference": ("Difference", "A minus B."),
    "t": ("t", "The difference over its standard error."),
    "z": ("z", "The test statistic. Where there are degrees of freedom, it is read as a t."),
    "df": ("df", "The test's degrees of freedom."),
    "p": ("p", "How often chance alone would give a result at least this extreme."),
    "p_holm": ("p (Holm)", "The p value, adjusted for the number of comparisons."),
    "effect_size": ("Effect size", "Cohen's dz for a paired test, and Cohen's d for Welch's."),
    "test": ("Test", "The test that the design called for."),
    "effect": ("Effect", "A factor, or the interaction of several."),
    "F": ("F", "The effect's variance over that of its error."),
    "df1": ("df effect", "The effect's degrees of freedom, before any correction."),
    "df2": ("df error", "The error's degrees of freedom, before any correction."),
    "epsilon": ("ε", "The correction by which both degrees of freedom are multiplied for p."),
    "partial_eta_squared": (
        "Partial η²",
        "The effect's share of its own and its error's variance.",
    ),
    "trials": ("Trials", "How many trials were answered."),
    "missing": ("Missing", "How many rows had no answer or value."),
    "flag": ("Flag", "What is unusual in this row."),
    "note": ("Note", "Why a figure is undefined, or needs care."),
}
_TRIALS = {
    "hits": ("Hits", "Signal trials that were answered yes."),
    "misses": ("Misses", "Signal trials that were answered no."),
    "false_alarms": ("False alarms", "Noise trials that were answered yes."),
    "correct_rejections": ("Correct rejections", "Noise trials that were answered no."),
    "raw_hit_rate": ("Raw hit rate", "The hit rate with no correction."),
    "raw_fa_rate": ("Raw false-alarm rate", "The false-alarm rate with no correction."),
    "hit_rate": ("Hit rate", "The share of signal trials answered yes, after any correction."),
    "fa_rate": (
        "False-alarm rate",
        "The share of noise trials answered yes, after any correction.",
    ),
    "dprime": ("d′", "How well the stimuli were told apart, in standard deviations. 0 is chance."),
    "criterion": ("Criterion c", "The bias: above 0 leans towards no, and below 0 towards yes."),
    "beta": ("β", "The likelihood ratio at the criterion. 1 is no bias."),
    "aprime": ("A′", "Sensitivity from the two rates alone. 0.5 is chance, and 1 is perfect."),
    "bppd": ("B″D", "Donaldson's bias, from −1 (always yes) to 1 (always no)."),
    "right": ("Right", "How many answers were right."),
    "share_right": ("Share right", "The share of answers that were right."),
    "discriminators": ("Discriminators", "The share who can tell the difference, beyond guessing."),
    "participants": ("Participants", "How many people gave an answer."),
    "effective_trials": ("Effective trials", "How many independent trials the answers are worth."),
}
_RATINGS = {
    "mu": ("μ", "The signal's mean, where noise has mean 0 and standard deviation 1."),
    "sigma": ("σ", "The signal's standard deviation, where that of noise is 1."),
    "da": ("dₐ", "Sensitivity that allows for unequal variances. 0 is chance."),
    "auc": ("AUC", "The area under the ROC curve. 0.5 is chance, and 1 is perfect."),
    "auc_empirical": ("Empirical AUC", "The area under the observed points, with no model."),
    "loglik": ("Log likelihood", "The logarithm of the data's probability under the fit."),
    "g2": ("G²", "How far the counts are from the model's."),
    "p_fit": ("p (fit)", "A small value says that the model fits poorly."),
    "p_equal_variance": ("p (σ = 1)", "A small value says that the variances are unequal."),
    "noise_trials": ("Noise trials", "How many noise trials were rated."),
    "signal_trials": ("Signal trials", "How many signal trials were rated."),
    "categories": ("Categories", "The ratings that were used, from surest noise to surest signal."),
    "below": ("Rating below", "The rating on the noise side of the criterion."),
    "above": ("Rating above", "The rating on the signal side of the criterion."),
    "meta_d": ("Meta-d′", "The d′ that the confidence ratings imply."),
    "m_ratio": ("M-ratio", "Meta-d′ over d′. At 1, confidence uses all that the answer used."),
    "type2_auc": ("Type 2 AUC", "How well confidence tells right from wrong. 0.5 is chance."),
}
_SCORES = {
    "score": ("Score", "The column of scores."),
    "positives": ("Positives", "How many cases were really positive."),
    "negatives": ("Negatives", "How many cases were really negative."),
    "rule": ("Rule", "The scores that count as positive."),
    "sensitivity": ("Sensitivity", "The share of positive cases that the rule calls positive."),
    "specificity": ("Specificity", "The share of negative cases that the rule calls negative."),
    "chosen": ("Chosen", "How the cut-off was chosen. Youden's is the best in these same data."),
    "score_a": ("Score A", "The first of the two scores."),
    "score_b": ("Score B", "The second of the two scores."),
    "auc_a": ("AUC A", "The first area, on the cases that were compared."),
    "auc_b": ("AUC B", "The second area, on the cases that were compared."),
}
_FORECASTS = {
    "forecast": ("Forecast", "The column of forecasts."),
    "events": ("Events", "In how many cases the event happened."),
    "brier": ("Brier score", "The mean squared error of the forecasts. Lower is better."),
    "miscalibration": ("Miscalibration", "The part of the score that recalibrating would remove."),
    "discrimination": ("Discrimination", "What the score gains from telling cases apart."),
    "uncertainty": ("Uncertainty", "The Brier score of always forecasting the base rate."),
    "skill": ("Skill", "The gain on always forecasting the base rate: 0 is none, and 1 perfect."),
    "log_score": ("Log score", "The mean surprise at what happened. Lower is better."),
    "p_if_true": (
        "Events called",
        "The share of events with a forecast at the threshold or above.",
    ),
    "p_if_false": ("Non-events called", "The share of other cases with such a forecast."),
    "lowest": ("From", "The lowest forecast in this step of the curve."),
    "highest": ("To", "The highest forecast in this step of the curve."),
    "mean_forecast": ("Mean forecast", "The mean of the forecasts in this step."),
    "event_rate": ("Event rate", "How often the event happened after those forecasts."),
    "band_low": ("95% band, lower", "A calibrated forecaster's curve is seldom below this."),
    "band_high": ("95% band, upper", "A calibrated forecaster's curve is seldom above this."),
    "forecast_a": ("Forecast A", "The first of the two forecasts."),
    "forecast_b": ("Forecast B", "The second of the two forecasts."),
    "brier_a": ("Brier A", "The first Brier score, on the cases that have both forecasts."),
    "brier_b": ("Brier B", "The second Brier score, on the cases that have both forecasts."),
}
_CHOICES = {
    "learner": ("Learner", "The model of learning that was fitted."),
    "log_likelihood": _RATINGS["loglik"],
    "bias": ("Bias", "The leaning towards the risky option when both seem worth the same."),
    "rate": ("Learning rate", "How far a value moves towards the latest payoff."),
    "bic": ("BIC", "The misfit, with a penalty for each parameter. Lower is better."),
    "best": ("Best", "1 for the learner with the lowest BIC in this series."),
    "people": ("People", "How many series of choices were fitted."),
    "best_for": ("Best for", "How many this learner fits best. Ties are shared."),
    "share": ("Share", "The share of people whom this learner fits best."),
    "total_bic": ("Total BIC", "The sum of BIC over people. Lower is better."),
    "risky_top": ("Risky top", "The risky option's payoff of largest size."),
    "safe_top": ("Safe top", "The safe option's payoff of largest size."),
}
_GAMES = {
    "player": ("Player", "A number that says nothing of the player's name."),
    "condition": ("Condition", "Players who had the same inputs share a condition."),
    "name": ("Name", "Who handed the file in."),
    "file": ("File", "The file that was handed in."),
    "seed": ("Seed", "The number that decided the game's luck."),
    "kind": ("Reason", "The kind of reason for which the file is not counted."),
    "why": ("Details", "What was found in the file."),
    "trial": ("Trial", "The trial's place in the game."),
    "payoff": ("Payoff", "What the player earned."),
    "reading": ("Reading", "The evidence that the player saw."),
    "stimulus": ("Stimulus", "Whether the trial had a signal."),
    "response": ("Response", "What the player answered."),
    "best_criterion": ("Best criterion", "The criterion that pays most in the long run."),
    "ideal_dprime": ("Ideal d′", "The ideal observer's d′ on the same readings."),
    "ideal_criterion": ("Ideal criterion", "The ideal observer's criterion on the same readings."),
    "ideal_payoff": ("Ideal payoff", "What the ideal observer earned on the same readings."),
    "resembles": ("Resembles", "The method whose estimates are nearest to the player's."),
    "loss": ("Loss", "The utility lost, against forecasting as Bayes does."),
    "prior": ("Prior", "How often it rains in the town."),
    "if_wet": ("Falls if wet", "How often the barometer falls before rain."),
    "if_dry": ("Falls if dry", "How often the barometer falls before a dry day."),
    "estimate": ("Estimate", "The player's probability of rain."),
    "bayes": ("Bayes", "The probability of rain by Bayes' theorem."),
    "bayes_forecast": ("Bayes' forecast", "The forecast that follows from Bayes' theorem."),
    "bayes_gap": ("Gap from Bayes", "The mean distance of the estimates from Bayes' theorem's."),
    "risky_share": ("Share of gambles", "The share of trials on which the gamble was chosen."),
    "first_try": ("First try", "How the player's first choice of the gamble went."),
    "stopped_early": (
        "Stopped early",
        "Whether the player gave the gamble up after an early loss.",
    ),
    "true_chance": ("True chance", "The probability that the gamble pays."),
    "bayes_payoff": ("Bayesian's payoff", "What that learner earned with the player's luck."),
    "hot_stove_payoff": ("Hot-stove payoff", "What that learner earned with the player's luck."),
    "bayes_choice": ("Bayesian's choice", "What that learner chose with the player's luck."),
    "hot_stove_choice": ("Hot-stove choice", "What that learner chose with the player's luck."),
    "gamble": ("Gamble", "What the gamble can pay, and what the safe option pays."),
    "choice": ("Choice", "The option that was taken. A is the gamble."),
}
_LABELS = _SHARED | _TRIALS | _RATINGS | _SCORES | _FORECASTS | _CHOICES | _GAMES
#: A name that means something else in a table that also has the second column.
_BESIDE = {
    ("n", "measure"): ("n", "How many participants have a value."),
    ("criterion", "below"): ("Criterion", "Its distance from the midpoint of the two means."),
    ("sensitivity", "learner"): ("Sensitivity", "How strongly choices follow the learnt values."),
    ("forecast", "bayes_forecast"): ("Forecast", "The forecast that follows from the estimate."),
    ("p", "share_right"): ("p", "From the one-sided test of a difference, or of similarity."),
}
#: The endings of a figure that belongs to an estimate, which is named before them.
_OF_AN_ESTIMATE = {
    "low": ("{}, lower", "The lower limit of the 95% confidence interval of {}."),
    "high": ("{}, upper", "The upper limit of the 95% confidence interval of {}."),
    "se": ("{}, SE", "The standard error of {}."),
}
#: The endings of a figure that belongs to a game's rival, which is named before them.
_OF_A_RIVAL = {
    "gap": ("Gap from {}", "The mean distance of the player's estimates from this method's."),
    "loss": ("Loss of {}", "The utility that this method loses, against Bayes' theorem."),
}
_UNBOUNDED = {
    "dprime", "criterion", "best_criterion", "beta", "mu", "sigma", "da", "meta_d", "m_ratio",
    "bias", "bic", "total_bic", "loss", "reading", "sd", "t", "z", "F", "effect_size",
}  # fmt: skip
#: How the names of an estimate's limits begin, if not with its own.
_LIMITS = {"mean": "", "difference": "", "share_right": "share_", "event_rate": "band_"}


def label(name: str, beside: Collection[str] = ()) -> Label:
    """For a column, in a table that has the columns `beside`. An unknown name has no meaning."""
    special = (words for (own, other), words in _BESIDE.items() if own == name and other in beside)
    if words := next(special, _LABELS.get(name)):
        return Label(*words)
    if name.startswith("game_"):
        setting = name.removeprefix("game_").replace("dprime", "d′").replace("_", " ")
        return Label(f"Game's {setting}", "An input of the game, as the player had it.")
    owner, _, ending = name.rpartition("_")
    if ending in _OF_AN_ESTIMATE and owner in _LABELS:
        estimate = label("share_right" if owner == "share" else owner).text
        return Label(*(each.format(estimate) for each in _OF_AN_ESTIMATE[ending]))
    if ending in _OF_A_RIVAL and owner:
        return Label(*(each.format(owner.replace("_", " ")) for each in _OF_A_RIVAL[ending]))
    return Label(name, "")


def limits(name: str) -> tuple[str, str]:
    """The columns that hold an estimate's interval."""
    stem = _LIMITS.get(name, f"{name}_")
    return f"{stem}low", f"{stem}high"


def ends_at_one(name: str, beside: Collection[str] = ()) -> bool:
    """Whether 1 is the top of a column's scale, as it is for a share but not for d′."""
    return name not in _UNBOUNDED and not (name == "sensitivity" and "learner" in beside)
