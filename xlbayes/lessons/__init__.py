"""The lessons: a package a subject, and a module a sheet."""

from xlbayes.lessons import bayes, experience, functions, sdt

LESSONS = {
    lesson.name: lesson
    for lesson in (sdt.LESSON, bayes.LESSON, experience.LESSON, functions.LESSON)
}
