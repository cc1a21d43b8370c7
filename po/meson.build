# The preset's own targets for templates would leave out the lessons: use build-aux/translations.
translations = i18n.gettext(meson.project_name(), preset: 'glib')[0]
