"""The lessons: a package a subject, and a module a sheet."""

from xlbayes.lessons import sdt

LESSONS = {lesson.name: lesson for lesson in (sdt.LESSON,)}
