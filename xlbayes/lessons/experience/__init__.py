from xlbayes.lessons.experience.exercises import EXERCISES
from xlbayes.lessons.experience.gambler import gambler
from xlbayes.lessons.experience.hot_stove import hot_stove
from xlbayes.lessons.experience.learning import learning
from xlbayes.lessons.experience.population import population
from xlbayes.lessons.lesson import Lesson

LESSON = Lesson(
    "experience",
    "Learning from experience",
    "One button always pays a little. Another sometimes pays more, and nobody has told you how "
    "often. You can learn only by pressing it. What should you believe after a few tries, and why "
    "does early bad luck put so many people off for good?",
    "After Y. Kobayashi and T. Fujikawa (2010), An incomplete ignorance state in repeated-play "
    "decision making. The learners, and the update under complete ignorance, are xlbayes' own.",
    [learning, population, hot_stove, gambler],
    EXERCISES,
)
