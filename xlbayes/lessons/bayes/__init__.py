from xlbayes.lessons.bayes.evidence import evidence
from xlbayes.lessons.bayes.exercises import EXERCISES
from xlbayes.lessons.bayes.forecaster import forecaster
from xlbayes.lessons.bayes.shortcuts import shortcuts
from xlbayes.lessons.bayes.study import study
from xlbayes.lessons.bayes.theorem import theorem
from xlbayes.lessons.lesson import Lesson

LESSON = Lesson(
    "bayes",
    "Bayes and its shortcuts",
    "A forecast, a test or a witness says that something is so. How far should that move you? "
    "Bayes' theorem gives the exact answer. Simpler rules, which only add and average, often lead "
    "to the same decision, and it is worth knowing when they do not.",
    "After P. Goodwin (2014), When simple alternatives to Bayes formula work well.",
    [theorem, shortcuts, evidence, forecaster, study],
    EXERCISES,
)
