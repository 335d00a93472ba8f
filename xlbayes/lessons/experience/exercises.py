from xlbayes.engine import learn_above, learn_ignorant, learn_mean, learn_population, learn_quantile
from xlbayes.lessons.problems import Problem, given

EXERCISES = [
    Problem(
        "Learning sheet. You try a gamble twice, and lose both times. What chance should you give "
        "the next trial of winning?",
        "(0 + 1) / (2 + 2). The share of wins is 0, but two trials are too few to rule a win out.",
        learn_mean(given(0), given(2)),
    ),
    Problem(
        "A gamble that pays 4 has won 8 times and lost twice. How sure are you that it is better "
        "than a sure 3?",
        "It must win more than 3 times in 4. Ten trials leave that close to a coin toss.",
        learn_above(given(0.75), given(8), given(10)),
    ),
    Problem(
        "After 80 wins and 20 losses, where does the 95% credible interval begin?",
        "Still below 0.75: even 100 trials do not settle which option is better.",
        learn_quantile(given(0.025), given(80), given(100)),
    ),
    Problem(
        "In complete ignorance you imagine payoffs of up to 100. Four trials pay 4, 4, 0 and 4. "
        "What payoff do you expect from the next?",
        "(50 + 12) / 5. What you merely imagined still outweighs what you saw, so learners in "
        "complete ignorance can differ widely.",
        learn_ignorant(given(100), given(12), given(4)),
    ),
    Problem(
        "Population sheet. A gamble wins one time in ten. What share of learners (from 0 to 1) "
        "have never seen it win after 10 trials?",
        "0.9 to the power of 10. For a third of them the rare prize does not seem to exist.",
        learn_population(given(0), given(10), given(0.1)),
    ),
    Problem(
        "Hot Stove sheet. Good luck makes a learner think too well of a gamble, and bad luck too "
        "badly. Why do the two errors not cancel out?",
        "Whoever thinks too well of it keeps playing, and is corrected. Whoever thinks too badly "
        "of it stops, and never finds out.",
    ),
    Problem(
        "People gambled less on 32 with a chance of 0.1 than on 4 with a chance of 0.8, although "
        "both are worth 3.2. Which learners do the same, and which do the opposite?",
        "hot-stove and thompson do the same. bayes and bayes-sure gamble more on the 32, because "
        "a uniform prior makes so large a prize look very promising at first.",
    ),
]
