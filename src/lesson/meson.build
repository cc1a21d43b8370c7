lesson_sources = files(
  'figures.c',
  'lesson.c',
  'look-up.c',
  'parser.c',
  'performance.c',
  'prose.c',
  'tape.c',
  'tour.c',
)

needs = declare_dependency(dependencies: experiment_dep)
lesson_dep = declare_dependency(
  link_with: static_library('lesson', lesson_sources,
    dependencies: needs.partial_dependency(kwargs: headers_only),
  ),
  dependencies: needs,
)

lesson_strings_program = executable('lesson-strings', 'strings-main.c', dependencies: lesson_dep)
