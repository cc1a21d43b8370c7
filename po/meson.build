# There is no POTFILES, so Meson's own targets for the template do not work. They would leave out the
# lessons in any case. Use build-aux/translations, which finds the files that have sentences.
translations = i18n.gettext(meson.project_name(), preset: 'glib')[0]
