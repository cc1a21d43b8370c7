i18n.gettext(meson.project_name(), preset: 'glib')
