#include "support/ssh-server.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#define SSHD "/usr/sbin/sshd"

static GSubprocess *server;
static char *folder;
static int port;

static void make_key(const char *name, const char *passphrase)
{
    g_autoptr(GSubprocess) process =
        g_subprocess_new(0, NULL, "ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-N", passphrase,
                         "-f", gx_text("ssh/%s", name).text, NULL);
    g_assert_true(g_subprocess_wait_check(process, NULL, NULL));
}

static char *read_file(const char *name)
{
    char *text = NULL;
    return g_file_get_contents(gx_text("%s/%s", folder, name).text, &text, NULL, NULL)
               ? text
               : g_strdup("");
}

/* Every file is made executable, as some are scripts. */
G_GNUC_PRINTF(2, 3) static void write_file(const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_assert_true(g_file_set_contents_full(gx_text("%s/%s", folder, name).text, text, -1,
                                           G_FILE_SET_CONTENTS_CONSISTENT, 0700, NULL));
}

static int find_free_port(void)
{
    g_autoptr(GSocket) socket = g_socket_new(G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, 0, NULL);
    g_autoptr(GSocketAddress) any = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    g_assert_true(g_socket_bind(socket, any, FALSE, NULL));
    g_autoptr(GSocketAddress) bound = g_socket_get_local_address(socket, NULL);
    return g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound));
}

/* A login gets its own home folder, and only those environment variables that the tests need. */
static void write_login(void)
{
    static const char *const kept[] = {"XDG_CACHE_HOME", "G_DEBUG",      "ASAN_OPTIONS", "LC_ALL",
                                       "UBSAN_OPTIONS",  "LSAN_OPTIONS", "SLURM_CONF"};
    g_autoptr(GString) exports = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(kept); i++) {
        g_autofree char *value = g_getenv(kept[i]) ? g_shell_quote(g_getenv(kept[i])) : NULL;
        if (value)
            g_string_append_printf(exports, "export %s=%s\n", kept[i], value);
    }
    g_autofree char *programs = test_program(""), *quoted = g_shell_quote(programs);
    write_file(
        "login",
        "#!/bin/sh\n%scd\nPATH=%s:%s\n. ./profile\nexec /bin/sh -c \"$SSH_ORIGINAL_COMMAND\"\n",
        exports->str, quoted, g_getenv("PATH"));
}

static void configure_server(void)
{
    g_autofree char *key = read_file("user.pub"), *other = read_file("guarded.pub");
    write_file("authorized", "%s%s", key, other);
    write_login();
    write_file("sshd.conf",
               "ListenAddress 127.0.0.1:%d\nHostKey %s/host\nAuthorizedKeysFile %s/authorized\n"
               "ForceCommand %s/login\nSetEnv HOME=%s\nPidFile none\nStrictModes no\n"
               "AuthenticationMethods publickey\nDisableForwarding yes\nPermitUserRC no\n",
               port, folder, folder, folder, folder);
}

static void configure_client(void)
{
    g_autofree char *key = read_file("host.pub"), *ssh = g_find_program_in_path("ssh"),
                    *path = g_strconcat(folder, ":", g_getenv("PATH"), NULL);
    write_file("known", "server %s", key);
    write_file("ssh.conf",
               "Host stranger\nHostKeyAlias stranger\n"
               "Host asker\nIdentityFile %s/guarded\nBatchMode no\n"
               "Host locked\nIdentityFile none\n"
               "Host * !locked !asker\nIdentityFile %s/user\n"
               "Host lab annex stranger locked asker\nHostName 127.0.0.1\nPort %d\n"
               "ProxyCommand none\n"
               "Match originalhost 127.0.0.1 exec \"test %%p = %d\"\nProxyCommand none\n"
               "Host *\nProxyCommand false\nHostKeyAlias server\nUserKnownHostsFile %s/known\n"
               "GlobalKnownHostsFile none\nIdentityAgent none\nBatchMode yes\n"
               "KexAlgorithms curve25519-sha256\n",
               folder, folder, port, port, folder);
    write_file("ssh", "#!/bin/sh\nexec %s -F %s/ssh.conf \"$@\"\n", ssh, folder);
    g_setenv("PATH", path, TRUE);
    g_unsetenv("SSH_ASKPASS");
}

static guint count_in_log(const char *words)
{
    g_autofree char *log = read_file("log");
    guint count = 0;
    for (const char *at = log; (at = strstr(at, words)); at++)
        count++;
    return count;
}

static void end_with_parent(gpointer data)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static void start(void)
{
    folder = g_canonicalize_filename("ssh", NULL);
    port = find_free_port();
    g_assert_cmpint(g_mkdir(folder, 0700), ==, 0);
    make_key("host", "");
    make_key("user", "");
    make_key("guarded", TEST_PASSPHRASE);
    configure_server();
    configure_client();
    /* When root runs sshd, it needs this folder for privilege separation. Normally the system
     * service makes it. */
    if (geteuid() == 0)
        g_mkdir("/run/sshd", 0755);

    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(0);
    g_subprocess_launcher_set_child_setup(launcher, end_with_parent, NULL, NULL);
    server = g_subprocess_launcher_spawn(launcher, NULL, SSHD, "-D", "-f",
                                         gx_text("%s/sshd.conf", folder).text, "-E",
                                         gx_text("%s/log", folder).text, NULL);
    wait_until(count_in_log("Server listening") > 0);
}

gboolean test_sshd_start(void)
{
    if (!g_file_test(SSHD, G_FILE_TEST_IS_EXECUTABLE)) {
        g_test_skip("OpenSSH's server is not installed.");
        return FALSE;
    }
    if (!server)
        start();
    test_sshd_set_login_script("");
    return TRUE;
}

void test_sshd_stop(void)
{
    if (!server)
        return;
    g_subprocess_send_signal(server, SIGTERM);
    g_subprocess_wait(server, NULL, NULL);
    g_clear_object(&server);
    g_clear_pointer(&folder, g_free);
}

int test_sshd_port(void)
{
    return port;
}

guint test_sshd_count_logins(void)
{
    return count_in_log("Accepted publickey");
}

void test_sshd_set_login_script(const char *script)
{
    write_file("profile", "%s\n", script);
}

GArray *test_sshd_find(const char *name)
{
    return test_descendants_of((int)g_ascii_strtoll(g_subprocess_get_identifier(server), NULL, 10),
                               name);
}

void test_sshd_cut_connections(void)
{
    g_autoptr(GArray) ends = test_sshd_find("sshd");
    g_assert_cmpuint(ends->len, >, 0);
    for (guint i = 0; i < ends->len; i++)
        kill(g_array_index(ends, int, i), SIGKILL);
}
