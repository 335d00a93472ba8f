from xlbayes.questions import NumberQuestion, TextQuestion

EXERCISES = [
    NumberQuestion(
        text="ROC sheet. With c = 0 and σ = 1, raise d′ from 1 to 2. What is the false-alarm "
        "rate now? Compare it with the miss rate.",
        answer="SDT_FA(2, 0)",
        solution="Both errors fall, from 0.309, and they stay equal. Sensitivity decides how many "
        "errors there are; the criterion decides how they are shared out.",
    ),
    NumberQuestion(
        text="Go back to d′ = 1 and raise c to 1. False alarms become rare. What is the miss rate?",
        answer="SDT_MISS(1, 1)",
        solution="False alarms drop to 0.067, but most signals are now missed. Moving the "
        "criterion only swaps one kind of error for the other.",
    ),
    TextQuestion(
        text="You are listening for your name in a waiting room when a drill starts up "
        "outside. You are as keen to be called as before. Which changes, d′ or c, and "
        "which way?",
        solution="d′ falls, because your name and other words now sound more alike. What is at "
        "stake is the same, so nothing has made you readier or slower to answer.",
    ),
    TextQuestion(
        text="A ticket inspector is accused of picking on young passengers. You know who was "
        "stopped and who had no ticket, among young and old. Which measure would support "
        "the charge?",
        solution="A lower criterion for the young: less evidence is enough to stop them. A lower "
        "d′ would show only that they are harder to judge. Check also whether a different "
        "prior explains it.",
    ),
    TextQuestion(
        text="A factory tests its toasters. A faulty one that is sold may start a fire; a "
        "sound one that is scrapped costs its parts. Suggest the four payoffs, with a "
        "fault as the signal.",
        solution="Any set in which a miss costs far more than a false alarm, such as hit 100, miss "
        "−1000, false alarm −50 and correct rejection 100. Multiplying all four by one "
        "positive number leaves the best criterion where it is.",
    ),
    NumberQuestion(
        text="Ideal Observer sheet. Set d′ = 2, hit 100, miss −1000, false alarm −50 and "
        "correct rejection 100. One toaster in 100 is faulty. Which criterion has the "
        "highest expected utility?",
        answer="EU_CRITERION(2, 0.01, 100, -1000, -50, 100)",
        solution="It is strict, although misses are so costly, because faults are rare.",
    ),
    NumberQuestion(
        text="A bad batch arrives, with 5 faulty toasters in 100. What is the best criterion now?",
        answer="EU_CRITERION(2, 0.05, 100, -1000, -50, 100)",
        solution="The likelier a fault, the less evidence it should take to reject a toaster.",
    ),
    NumberQuestion(
        text="With that bad batch, set c = 3. How likely is a rejected toaster to be faulty?",
        answer="SDT_POST(2, 3, 0.05)",
        solution="Nearly every rejected toaster is faulty, yet 98% of the faulty ones are sold.",
    ),
    TextQuestion(
        text="A manager wants the criterion that makes that probability as high as it can be. "
        "What do you tell the manager?",
        solution="There is none: the probability rises with c for ever, until nothing is rejected "
        "at all. Being right when you say yes ignores the misses. Expected utility counts "
        "all four outcomes.",
    ),
    NumberQuestion(
        text="Hypothesis Testing sheet. What is the power of a one-tailed test at α = 0.05, "
        "for an effect size of 0.5 and n = 25?",
        answer="SDT_POWER(0.5, 25, 0.05, 1)",
        solution="The test is a detector with d′ = 0.5 × √25 = 2.5 and its cut at 1.645. Power is "
        "its hit rate.",
    ),
]
