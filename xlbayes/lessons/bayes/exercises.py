from xlbayes.questions import NumberQuestion, TextQuestion

EXERCISES = [
    NumberQuestion(
        text="Bayes sheet. One person in 100 has a disease. A test finds 90% of those who have "
        "it, and wrongly flags 9% of the others. How likely is the disease after a "
        "positive test?",
        answer="BAYES_POST(0.01, 0.9, 0.09)",
        solution="In a population of 10,000, 90 are true positives and 891 false ones. The healthy "
        "are so many that their few errors outnumber the sick.",
    ),
    NumberQuestion(
        text="The same test is given at a clinic where 30% of patients have the disease. What "
        "is the probability now, after a positive test?",
        answer="BAYES_POST(0.3, 0.9, 0.09)",
        solution="The likelihood ratio is still 10, but the prior odds are 3 to 7, and no longer 1 "
        "to 99. A result has no meaning without them.",
    ),
    NumberQuestion(
        text="Evidence sheet. The person of problem 1 takes a second, independent test of the "
        "same quality, and is positive again. How likely is the disease? Empty the rows "
        "that you do not need.",
        answer="BAYES_POST(BAYES_POST(0.01, 0.9, 0.09), 0.9, 0.09)",
        solution="The first posterior is the second prior. Each positive test multiplies the odds "
        "by its likelihood ratio, 10: from 1 to 99, to 100 to 99.",
    ),
    NumberQuestion(
        text="Shortcuts sheet. The prior for a recession is 0.2. One is forecast before 70% of "
        "recessions, and in 5% of other years. What does Sum the Pros, Sum the Cons "
        "give?",
        answer="SUM_PROS_CONS(0.2, 0.7, 0.05)",
        solution="0.9 / (0.9 + 0.85). That is far from the true 0.778, but on the same side of "
        "0.5, so both call a recession the more probable event.",
    ),
    NumberQuestion(
        text="How much utility does Take the Average lose there, in deciding which is more "
        "probable?",
        answer="UTILITY_LOSS(BAYES_POST(0.2, 0.7, 0.05), TAKE_AVERAGE(0.2, 0.7))",
        solution="It gives 0.45 and says no recession, because it never looks at how rarely the "
        "forecast is a false alarm. The loss is 2 × 0.778 − 1.",
    ),
    NumberQuestion(
        text="Above which prior would that forecast make a recession the more probable event?",
        answer="BAYES_THRESHOLD(0.7, 0.05)",
        solution="0.05 / (0.7 + 0.05). Comparing the prior with this ratio always decides as Bayes "
        "does.",
    ),
    TextQuestion(
        text="Study sheet. For which priors and utilities do the shortcuts fail most often, "
        "and why?",
        solution="When both are very low, or both very high. Sums pull every estimate towards the "
        "middle, so an extreme posterior is carried across an extreme threshold.",
    ),
]
