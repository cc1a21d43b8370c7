// run: --grid 1 --block 3 --arg text={97,98,122} --arg wide=zeros[3] --arg flags=zeros[3] --arg upper=true --arg mode=2
// expect: text = 65 66 90
// expect: wide = -194 -196 -244
// expect: flags = 1 0 0
enum class Mode : short {
    Once = 1,
    Twice
};

__global__ void letters(char *text, short *wide, bool *flags, bool upper, Mode mode)
{
    int i = threadIdx.x;
    wide[i] = mode == Mode::Twice ? -2 * text[i] : text[i];
    flags[i] = text[i] == 'a';
    if (upper)
        text[i] -= 'a' - 'A';
}
