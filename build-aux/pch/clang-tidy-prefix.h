/* build-aux/clang-tidy puts this before the libraries' headers that it precompiles, and restores
 * the macro after them.
 *
 * clang-tidy runs its checks over system headers too, and then discards what it found there. A
 * quarter of that time goes to the inline functions that GLib's macro defines for every type of GIO
 * and GTK. Here they are only declared. No check loses anything, as the analyser does not follow
 * the `cleanup` attribute. */
#pragma clang system_header

#include <glib.h>

#pragma push_macro("_GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS")
#undef _GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS
#define _GLIB_DEFINE_AUTOPTR_CLEANUP_FUNCS(Type, Parent, cleanup)                                  \
    typedef Type *_GLIB_AUTOPTR_TYPENAME(Type);                                                    \
    typedef GList *_GLIB_AUTOPTR_LIST_TYPENAME(Type);                                              \
    void _GLIB_AUTOPTR_CLEAR_FUNC_NAME(Type)(Type *);                                              \
    void _GLIB_AUTOPTR_FUNC_NAME(Type)(Type **);                                                   \
    void _GLIB_AUTOPTR_LIST_FUNC_NAME(Type)(GList **);
