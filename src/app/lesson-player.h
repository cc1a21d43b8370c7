/* A lesson, step by step, by its buttons or a clicker's keys. It emits "changed" when the chart in
 * view does. */
#pragma once

#include "app/step-view.h"

#define GX_TYPE_LESSON_PLAYER (gx_lesson_player_get_type())
G_DECLARE_FINAL_TYPE(GxLessonPlayer, gx_lesson_player, GX, LESSON_PLAYER, GtkBox)

/* Both must last until the next call, and the lesson may be NULL. A step past the end is the last.
 */
void gx_lesson_player_show(GxLessonPlayer *self, const GxVenue *venue, const GxLesson *lesson,
                           guint step);
guint gx_lesson_player_get_step(GxLessonPlayer *self);
GxStepView *gx_lesson_player_get_view(GxLessonPlayer *self);

/* Call it when the window has begun or ended presenting. */
void gx_lesson_player_follow_presenting(GxLessonPlayer *self);
