from xlbayes.lessons.lesson import Lesson
from xlbayes.lessons.sdt.be_the_observer import be_the_observer
from xlbayes.lessons.sdt.counts import counts
from xlbayes.lessons.sdt.exercises import EXERCISES
from xlbayes.lessons.sdt.hypothesis_testing import hypothesis_testing
from xlbayes.lessons.sdt.ideal_observer import ideal_observer
from xlbayes.lessons.sdt.risk_attitude import risk_attitude
from xlbayes.lessons.sdt.roc import roc

LESSON = Lesson(
    "sdt",
    "Signal detection",
    "A buzz in a pocket, a faulty part, a shadow on an X-ray: when a signal and mere noise can "
    "look alike, some errors cannot be avoided. Signal detection theory separates how well you can "
    "tell the two apart (the sensitivity, d′) from how readily you say yes (the criterion, c).",
    "After C. R. Fisher (2014), Using spreadsheets to teach signal detection theory, "
    "Spreadsheets in Education 7(3).",
    [roc, counts, be_the_observer, ideal_observer, risk_attitude, hypothesis_testing],
    EXERCISES,
)
