from xlbayes.questions import NumberQuestion, TextQuestion

EXERCISES = [
    NumberQuestion(
        text="Learning sheet, with a uniform prior. You try a gamble twice, and lose both times. "
        "What chance should you give the next trial of winning?",
        answer="LEARN_MEAN(0, 2)",
        solution="(0 + 1) / (2 + 2). The share of wins is 0, but two trials are too few to rule a "
        "win out.",
    ),
    NumberQuestion(
        text="A gamble that pays 4 has won 8 times and lost twice. How sure are you that it is "
        "better than a sure 3?",
        answer="LEARN_ABOVE(0.75, 8, 10)",
        solution="It must win more than 3 times in 4. Ten trials leave that close to a coin toss.",
    ),
    NumberQuestion(
        text="After 80 wins and 20 losses, where does the 95% credible interval begin?",
        answer="LEARN_QUANTILE(0.025, 80, 100)",
        solution="Still below 0.75: even 100 trials do not settle which option is better.",
    ),
    NumberQuestion(
        text="In complete ignorance you imagine payoffs of up to 100. Four trials pay 4, 4, 0 "
        "and 4. What payoff do you expect from the next?",
        answer="LEARN_IGNORANT(100, 12, 4)",
        solution="(50 + 12) / 5. What you merely imagined still outweighs what you saw, so "
        "learners in complete ignorance can differ widely.",
    ),
    NumberQuestion(
        text="Population sheet. A gamble wins one time in ten. What share of learners (from 0 "
        "to 1) have never seen it win after 10 trials?",
        answer="LEARN_POPULATION(0, 10, 0.1)",
        solution="0.9 to the power of 10. For a third of them the rare prize does not seem to "
        "exist.",
    ),
    TextQuestion(
        text="Hot Stove sheet. Good luck makes a learner think too well of a gamble, and bad "
        "luck too badly. Why do the two errors not cancel out?",
        solution="Whoever thinks too well of it keeps playing, and is corrected. Whoever thinks "
        "too badly of it stops, and never finds out.",
    ),
    TextQuestion(
        text="People gambled less on 32 with a chance of 0.1 than on 4 with a chance of 0.8, "
        "although both are worth 3.2. Which learners do the same, and which do the "
        "opposite?",
        solution="The hot-stove learner, the recency learner and the belief sampler do the same. "
        "The Bayesian and the informed Bayesian gamble more on the 32, because a uniform prior "
        "makes so large a prize look very promising at first.",
    ),
    TextQuestion(
        text="Be the Gambler sheet. Play with three seeds. When you gave up on A, how wide was "
        "the credible interval for its chance? Could A still have been the better option?",
        solution="After a few tries the interval is wide, and usually takes in the chance at "
        "which A breaks even. Only choosing A again can narrow it.",
    ),
]
