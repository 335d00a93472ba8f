"""The mathematics, a module a subject. Importing a module enters its functions in the catalogue."""

# ruff: noqa: F403, I001  (in the order of the reference page)
from xlbayes.catalog.function import CATALOGUE as CATALOGUE
from xlbayes.engine.bayes import *
from xlbayes.engine.shortcuts import *
from xlbayes.engine.study import *
from xlbayes.engine.detection import *
from xlbayes.engine.counts import *
from xlbayes.engine.measures import *
from xlbayes.engine.ratings import *
from xlbayes.engine.forced_choice import *
from xlbayes.engine.metacognition import *
from xlbayes.engine.observer import *
from xlbayes.engine.prospect import *
from xlbayes.engine.learning import *
from xlbayes.engine.learners import *
from xlbayes.engine.learner_fits import *
from xlbayes.engine.scores import *
from xlbayes.engine.areas import *
from xlbayes.engine.readers import *
from xlbayes.engine.diagnostic import *
from xlbayes.engine.cutoffs import *
from xlbayes.engine.means import *
from xlbayes.engine.anova import *
from xlbayes.engine.forecasts import *
from xlbayes.engine.brier_intervals import *
