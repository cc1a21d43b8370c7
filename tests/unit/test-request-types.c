/* The runner's table of requests agrees with the server's rules, the client and the manual. */
#include "common/util/strv.h"
#include "runner/requests/request-types.h"
#include "support/helpers.h"

static void test_rows(void)
{
    g_autofree char *page = test_read_data("../../docs/user/protocol.md");
    for (const GxRequestType *type = gx_request_types; type->name; type++) {
        g_assert_cmpint(gx_find_row(gx_request_types, type->name), ==, type - gx_request_types);
        g_assert_true(type->handler != NULL);
        g_assert_true(type->queue == GX_QUEUE_WORK || !(type->is_session || type->is_optional));

        g_autoptr(GxMessage) message = gx_message_new(type->name);
        g_assert_true(gx_message_is_request(message));
        assert_contains(page, gx_text("\n| `%s` |", type->name).text);
    }
}

int main(int argc, char **argv)
{
    test_init(&argc, &argv);
    g_test_add_func("/request-types/rows", test_rows);
    return test_run();
}
