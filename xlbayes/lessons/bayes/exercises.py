from xlbayes.engine import bayes_post, bayes_threshold, sum_pros_cons, take_average, utility_loss
from xlbayes.lessons.problems import Problem, given

_TEST = given(0.01), given(0.9), given(0.09)
_FORECAST = given(0.2), given(0.7), given(0.05)

EXERCISES = [
    Problem(
        "Bayes sheet. One person in 100 has a disease. A test finds 90% of those who have it, and "
        "wrongly flags 9% of the others. How likely is the disease after a positive test?",
        "Of 1,000 people, 9 are true positives and about 89 false ones. The healthy are so many "
        "that their few errors outnumber the sick.",
        bayes_post(*_TEST),
    ),
    Problem(
        "The same test is given at a clinic where 30% of patients have the disease. What is the "
        "probability now, after a positive test?",
        "The test has not changed, but the prior has. A result has no meaning without it.",
        bayes_post(given(0.3), *_TEST[1:]),
    ),
    Problem(
        "Evidence sheet. The person of problem 1 takes a second, independent test of the same "
        "quality, and is positive again. How likely is the disease?",
        "The first posterior is the second prior. Each positive test multiplies the odds by 10.",
        bayes_post(bayes_post(*_TEST), *_TEST[1:]),
    ),
    Problem(
        "Shortcuts sheet. The prior for a recession is 0.2. One is forecast before 70% of "
        "recessions, and in 5% of other years. What does Sum the Pros, Sum the Cons give?",
        "0.9 / (0.9 + 0.85). That is far from the true 0.778, but on the same side of 0.5, so "
        "both call a recession the more probable event.",
        sum_pros_cons(*_FORECAST),
    ),
    Problem(
        "How much utility does Take the Average lose there, in deciding which is more probable?",
        "It gives 0.45 and says no recession, because it never looks at how rarely the forecast "
        "is a false alarm. The loss is 2 × 0.778 − 1.",
        utility_loss(bayes_post(*_FORECAST), take_average(*_FORECAST[:2])),
    ),
    Problem(
        "Above which prior would that forecast make a recession the more probable event?",
        "0.05 / (0.7 + 0.05). Comparing the prior with this ratio always decides as Bayes does.",
        bayes_threshold(*_FORECAST[1:]),
    ),
    Problem(
        "Study sheet. For which priors and utilities do the shortcuts fail most often, and why?",
        "When both are very low, or both very high. Sums pull every estimate towards the middle, "
        "so an extreme posterior is carried across an extreme threshold.",
    ),
]
