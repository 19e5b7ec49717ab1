/* A bot in C, which plays the first legal move, as `lowest` does:
 *   cc -o program_bot examples/program_bot.c
 *   president arena cmd:./program_bot random
 * The lines are compact JSON with `type` first, so this much needs no JSON library. */

#include <stdio.h>
#include <string.h>

static int starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *after(const char *text, const char *key) {
    return strstr(text, key) + strlen(key);
}

int main(void) {
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        if (!starts_with(line, "{\"type\":\"turn\"") && !starts_with(line, "{\"type\":\"offer\""))
            continue;
        const char *id = after(line, "\"id\":");
        const char *cards = after(line, "\"legal\":[["); /* as in "7H","7S"],["KC","KS"],[]] */
        printf("{\"type\":\"play\",\"id\":%.*s,\"cards\":[%.*s]}\n",
               (int)strcspn(id, ",}"), id, (int)strcspn(cards, "]"), cards);
        fflush(stdout); /* or the answer waits in a buffer, and is late */
    }
    return 0;
}
