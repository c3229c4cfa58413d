/* From "Invoking GCC" of GCC 12 to 14, and the command line reference of Clang 19. A flag counts as harmless
 * only if it sets no macro that is likely to be tested, and changes no type, name or search path. */
#include "frontend/source/flag_table.h"

#include <glib.h>
#include <string.h>

/* Of two spellings that begin alike, the longer comes first. */
static const ValuedFlag valued_flags[] = {
    {"-D* --define-macro", FLAG_HONOURED, VALUE_TEXT},
    {"-U* --undefine-macro", FLAG_HONOURED, VALUE_TEXT},
    {"-I* --include-directory", FLAG_HONOURED, VALUE_FOLDER},
    {"-include-pch", FLAG_HONOURED, VALUE_PRECOMPILED},
    {"-include* --include", FLAG_HONOURED, VALUE_HEADER},
    {"-imacros* --imacros", FLAG_HONOURED, VALUE_HEADER},
    {"-isystem-after* -imultilib* -imultiarch* -ivfsoverlay* -A* --assert", FLAG_REFUSED, VALUE_TEXT},
    {"-isystem*", FLAG_HONOURED, VALUE_FOLDER},
    {"-iquote*", FLAG_HONOURED, VALUE_FOLDER},
    {"-idirafter* --include-directory-after", FLAG_HONOURED, VALUE_FOLDER},
    {"-iprefix* --include-prefix", FLAG_HONOURED, VALUE_FOLDER},
    {"-iwithprefixbefore* --include-with-prefix-before", FLAG_HONOURED, VALUE_TEXT},
    {"-iwithprefix* --include-with-prefix --include-with-prefix-after", FLAG_HONOURED, VALUE_TEXT},
    {"-isysroot*", FLAG_HONOURED, VALUE_FOLDER},
    {"--sysroot", FLAG_HONOURED, VALUE_FOLDER},
    {"-B* --prefix", FLAG_HONOURED, VALUE_TOOLS},
    {"-target --target", FLAG_HONOURED, VALUE_TEXT},
    {"-std=* --std", FLAG_HONOURED, VALUE_TEXT},
    {"-x* --language", FLAG_HONOURED, VALUE_LANGUAGE},
    {"-o* --output -MF* -MT* -MQ* -MJ* -dumpbase -dumpbase-ext -dumpdir -aux-info -dependency-file "
     "--serialize-diagnostics -serialize-diagnostics",
     FLAG_OUTPUT, VALUE_TEXT},
    {"-L* --library-directory -l* -T* -u -e -z -rpath -framework -Xlinker --for-linker -Xassembler "
     "--for-assembler --param -mllvm",
     FLAG_HARMLESS, VALUE_TEXT},
};

/* The first row that lists a flag holds. -fno-X and -mno-X go with -fX and -mX, but are harmless where those
 * are refused. */
static const struct {
    FlagUse use;
    const char *flags;
} plain_flags[] = {
    {FLAG_OUTPUT,
     "-c -S -E -M -MM -MD -MMD -MG -MP -pipe -save-temps* -fsyntax-only -emit-llvm -emit-pch --"},
    /* Warnings, debugging, and the linker. */
    {FLAG_HARMLESS,
     "--all-warnings --extra-warnings --no-warnings --debug --profile -W* -w -pedantic* --pedantic* -R* "
     "-Q* -v --verbose -H -P -C -CC -dD -time -g* -p -pg --coverage -coverage -s -r -shared* -static* "
     "-rdynamic -pie -no-pie -nostdlib -nostartfiles -nodefaultlibs -nolibc -rtlib=* --rtlib=* "
     "-unwindlib=* --unwindlib=* -stdlib=* --ld-path=* -no-canonical-prefixes -integrated-as "
     "-no-integrated-as --start-no-unused-arguments --end-no-unused-arguments -qopt-* -ipo "
     "-specs=/usr/lib/rpm/redhat/* -specs=/usr/share/dpkg/* -specs=nosys.specs --specs=nosys.specs"},
    {FLAG_REFUSED, "-fno-signed-bitfields -fno-extended-identifiers"},
    /* What libclang does anyway. */
    {FLAG_HARMLESS, "-finput-charset=UTF-8 -finput-charset=utf-8 -fexec-charset=UTF-8 -fexec-charset=utf-8 "
                    "-fsigned-bitfields -fextended-identifiers"},
    {FLAG_REFUSED,
     "-finput-charset=* -fexec-charset=* -fwide-exec-charset=* -funsigned-bitfields -fplan9-extensions "
     "-fsso-struct=* -fsingle-precision-constant -fpreprocessed -fdirectives-only -traditional* -fplugin* "
     "-fmodules* -fgnu-tm -fhardened -specs* --specs* --config* -module*"},
    /* The language, its types, and the macros that are defined beforehand. */
    {FLAG_HONOURED,
     "-O* --optimize* --ansi --trigraphs --no-standard-includes -fhonor-* -fapprox-func -fasm-blocks -ansi "
     "-undef -nostdinc -nostdlibinc -nobuiltininc -pthread -trigraphs -ftrigraphs -fdigraphs "
     "--gcc-toolchain=* --gcc-install-dir=* -fsigned-char -funsigned-char -fshort-enums -fshort-wchar "
     "-fpack-struct* -fms-extensions -fms-compatibility* -fdeclspec -fblocks -fasm -fgnu-keywords "
     "-fgnu89-inline -fgnuc-version=* -fdollars-in-identifiers -ffreestanding -fhosted -fbuiltin* -fcommon "
     "-fstrict-aliasing -fwrapv -fstrict-overflow -fstrict-flex-arrays* -fenable-matrix -ffixed-point "
     "-fbracket-depth=* -fmacro-prefix-map=* -ffile-prefix-map=* -fpic -fPIC -fpie -fPIE -finline "
     "-fexceptions -fstack-protector* -fcf-protection* -ffast-math -ffinite-math-only -fmath-errno "
     "-funsafe-math-optimizations -ffp-model=* -fassociative-math -freciprocal-math -fsigned-zeros "
     "-ftrapping-math -frounding-math -fsignaling-nans -fsanitize=* -fopenacc -fopenmp -fopenmp=* -qopenmp "
     "-fiopenmp -fopenmp-simd -qopenmp-simd -fopenmp-version=31 -fopenmp-version=40 -fopenmp-version=45 "
     "-fopenmp-version=50 -fopenmp-version=51 -fopenmp-version=52 -fopenmp-version=60"},
    /* The same for C++. */
    {FLAG_HONOURED,
     "-nostdinc++ -frtti -fcxx-exceptions -fchar8_t -faligned-new* -fsized-deallocation "
     "-foperator-names -faccess-control -ftemplate-depth* -fconstexpr-depth=* -fconstexpr-steps=*"},
    {FLAG_HARMLESS,
     "-ftemplate-backtrace-limit=* -fconstexpr-* -fconcepts* -fcoroutines -fabi-version=* -felide-* "
     "-fimplicit-* -fimplement-inlines -fenforce-eh-specs -fext-numeric-literals -fnew-ttp-matching "
     "-fstrict-vtable-pointers "
     "-fpretty-templates -fweak -fthreadsafe-statics"},
    /* Messages, instrumentation, and the form of the output. */
    {FLAG_HARMLESS,
     "-freport-bug -flarge-source-files -fdisable-tree-* -fdisable-rtl-* -fdisable-ipa-* -fasan-* "
     "-fbasic-block-* -fdiscard-value-names -fembed-bitcode* -ffile-compilation-dir=* -fforce-dwarf-frame "
     "-fparse-all-comments -frtlib-* -funified-lto -fcheck-new -fopenmp-offload-mandatory -fdiagnostics-* "
     "-fcolor-diagnostics -fansi-escape-codes -fcaret-diagnostics -fmessage-length=* -fmax-errors=* "
     "-ferror-limit=* -fshow-* -ftabstop=* -fmacro-backtrace-limit=* -ftrack-macro-expansion* "
     "-fspell-checking -fpermissive -flax-vector-conversions* -fmax-include-depth=* -fcanonical-* "
     "-fworking-directory -fpch-* -fdeps-* -fanalyzer* -fdump-* -fopt-info* -fsave-optimization-record* "
     "-foptimization-record-* -ftime-* -fmem-report* -fcrash-diagnostics* -fcallgraph-info* -fchecking* "
     "-fcompare-debug* -fverbose-asm -frecord-* -fdebug-* -fdwarf* -feliminate-* -femit-* -fvar-tracking* "
     "-fstandalone-debug -flimit-debug-info -fident -fprofile* -fauto-profile* -fcs-profile-* -fcoverage-* "
     "-fcondition-coverage -ftest-coverage -fsanitize-* -finstrument-* -fxray-* -fpatchable-* -fharden-* "
     "-ftrapv -ftrivial-auto-var-init=* -fzero-* -fstack-* -flto* -ffat-lto-objects -fthinlto-* -fuse-* "
     "-fwhole-program* -fvisibility* -fsemantic-interposition -fplt -ftls-model=* -femulated-tls "
     "-fdirect-access-external-data -fdata-sections -ffunction-sections -funique-* -faddrsig "
     "-fintegrated-* -fasynchronous-unwind-tables -funwind-tables -fnon-call-exceptions -fgnu-unique "
     "-frandom-seed* -fkeep-* -fmerge-* -foffload* --offload-* -fopenmp-targets=* -fopenmp-use-tls "
     "-fopenmp-cuda-mode"},
    /* Optimisations. */
    {FLAG_HARMLESS,
     "-faggressive-* -falign-* -fallocation-dce -fallow-store-data-races -fauto-inc-dec -fbit-tests "
     "-fbranch-* -fcall-* -fcaller-saves -fcode-hoisting -fcombine-* -fcompare-elim -fconserve-stack "
     "-fcprop-registers -fcrossjumping -fcse-* -fcx-* -fdce -fdefer-pop -fdelayed-branch -fdelete-* "
     "-fdenormal-fp-math=* -fdevirtualize* -fdse -fearly-inlining -fexcess-precision=* "
     "-fexpensive-optimizations -ffinite-loops -ffixed-* -ffloat-store -ffold-* -fforce-addr "
     "-fforward-propagate -ffp-contract=* -ffp-exception-behavior=* -ffp-int-builtin-inexact "
     "-ffunction-cse -fgcse* -fgraphite* -fguess-branch-probability -fhoist-* -fif-conversion* "
     "-findirect-inlining -finline-* -fipa-* -fira-* -fisolate-* -fivopts -fjump-tables -flifetime-dse* "
     "-flimit-function-alignment -flive-* -floop-* -flra-remat -fmin-function-alignment=* -fmodulo-sched* "
     "-fmove-loop-* -fomit-frame-pointer -foptimize-* -fpartial-inlining -fpeel-loops -fpeephole* "
     "-fpredictive-commoning -fprefetch-loop-arrays -fprintf-return-value -free -fregmove "
     "-frename-registers -freorder-* -frerun-* -freschedule-* -fsched* -fsection-anchors -fsel-sched-* "
     "-fselective-scheduling* -fshrink-wrap* -fsimd-cost-model=* -fslp-vectorize -fsplit-* -fssa-* "
     "-fstdarg-opt -fstore-merging -fstrength-reduce -fstrict-enums -fstrict-volatile-bitfields "
     "-fthread-jumps -ftoplevel-reorder -ftracer -ftrampolines -ftree-* -funconstrained-commons "
     "-funit-at-a-time -funreachable-traps -funroll-* -funsafe-loop-optimizations -funswitch-loops "
     "-fvariable-expansion-in-unroller -fveclib=* -fvect-cost-model* -fvectorize "
     "-fversion-loops-for-strides -fvpt -fweb -fwrapv-pointer -fpcc-struct-return -freg-struct-return"},
    /* Tuning and calling conventions, of which Clang lacks many. */
    {FLAG_HARMLESS,
     "-mcet-switch -mforce-* -mfused-madd -mneeded -mrelax-cmpxchg-loop -mtune* -maccumulate-outgoing-args "
     "-malign-data=* -malign-functions=* -malign-jumps=* -malign-loops=* -malign-stringops "
     "-mavx256-split-* -mbranch-cost=* -mcld -mdirect-extern-access -mfancy-math-387 -mfentry* "
     "-mfp-ret-in-387 -mfpmath=* -mfunction-return=* -mharden-sls=* -mieee-fp -mincoming-stack-boundary=* "
     "-mindirect-branch* -minline-* -mmanual-endbr -mmemcpy-strategy=* -mmemset-strategy=* -mmove-max=* "
     "-mnop-mcount -momit-leaf-frame-pointer -mpc32 -mpc64 -mpc80 -mprefer* -mpush-args -mrecip* "
     "-mrecord-* -mred-zone -mskip-rax-setup -mstack* -mstore-max=* -mstringop-strategy=* -mstv -mtls-* "
     "-mveclibabi=* -mvzeroupper -m8bit-idiv -mthumb-interwork"},
    /* The processor and its features. */
    {FLAG_HONOURED, "-m*"},
};

#define UNSAFE_MATH                                                                                          \
    "-D__ASSOCIATIVE_MATH__ -D__RECIPROCAL_MATH__ -D__NO_SIGNED_ZEROS__ -D__NO_TRAPPING_MATH__"

/* Mostly the macros that only GCC defines. -fopenmp itself would hide the bodies of constructs. */
static const struct {
    const char *flags, *words;
} translations[] = {
    {"-fopenmp-version=31", "-U_OPENMP -D_OPENMP=201107"},
    {"-fopenmp-version=40", "-U_OPENMP -D_OPENMP=201307"},
    {"-fopenmp-version=45", "-U_OPENMP -D_OPENMP=201511"},
    {"-fopenmp-version=50", "-U_OPENMP -D_OPENMP=201811"},
    {"-fopenmp-version=51", "-U_OPENMP -D_OPENMP=202011"},
    {"-fopenmp-version=52", "-U_OPENMP -D_OPENMP=202111"},
    {"-fopenmp-version=60", "-U_OPENMP -D_OPENMP=202411"},
    {"-fopenmp -fopenmp=*", "-pthread"},
    {"-fopenmp* -fno-openmp* -qopenmp* -fiopenmp", ""},
    {"-fopenacc", "-D_OPENACC=201711"},
    {"-fno-openacc", "-U_OPENACC"},
    {"-Ofast", "-Ofast " UNSAFE_MATH},
    {"-ffast-math", "-ffast-math " UNSAFE_MATH},
    {"-funsafe-math-optimizations", UNSAFE_MATH},
    {"-fassociative-math", "-D__ASSOCIATIVE_MATH__"},
    {"-fno-associative-math", "-U__ASSOCIATIVE_MATH__"},
    {"-freciprocal-math", "-D__RECIPROCAL_MATH__"},
    {"-fno-reciprocal-math", "-U__RECIPROCAL_MATH__"},
    {"-fno-signed-zeros", "-D__NO_SIGNED_ZEROS__"},
    {"-fsigned-zeros", "-U__NO_SIGNED_ZEROS__"},
    {"-fno-trapping-math", "-D__NO_TRAPPING_MATH__"},
    {"-ftrapping-math", "-U__NO_TRAPPING_MATH__"},
    {"-frounding-math", "-D__ROUNDING_MATH__"},
    {"-fno-rounding-math", "-U__ROUNDING_MATH__"},
    {"-fsignaling-nans", "-D__SUPPORT_SNAN__"},
    {"-fno-signaling-nans", "-U__SUPPORT_SNAN__"},
    {"-fsanitize=address", "-fsanitize=address -D__SANITIZE_ADDRESS__"},
    {"-fsanitize=kernel-address", "-fsanitize=kernel-address -D__SANITIZE_ADDRESS__"},
    {"-fsanitize=hwaddress", "-fsanitize=hwaddress -D__SANITIZE_HWADDRESS__"},
    {"-fsanitize=thread", "-fsanitize=thread -D__SANITIZE_THREAD__"},
    {"-fno-sanitize=address", "-fno-sanitize=address -U__SANITIZE_ADDRESS__"},
    {"-fno-sanitize=thread", "-fno-sanitize=thread -U__SANITIZE_THREAD__"},
    {"-fno-sanitize=all",
     "-fno-sanitize=all -U__SANITIZE_ADDRESS__ -U__SANITIZE_HWADDRESS__ -U__SANITIZE_THREAD__"},
    {"-fsanitize=bounds-strict", "-fsanitize=bounds"},
    {"-fsanitize=cfi* -fno-sanitize=bounds-strict", ""},
    {"-fstack-protector-explicit", "-D__SSP_EXPLICIT__=4"},
    {"-fno-stack-protector*", "-fno-stack-protector"},
    {"-fno-cf-protection", "-fcf-protection=none"},
    {"-fno-hosted", "-ffreestanding"},
    {"-fno-freestanding", "-fhosted"},
    {"-mabm", "-mlzcnt -mpopcnt -D__ABM__"},
};

/* The first of the list's words that the word equals, or begins with where that ends in `*`. With
 * `takes_equals`, `=` may follow one that begins with two dashes. Returns the rest of the word, or NULL. */
static const char *rest_after(const char *list, const char *word, bool takes_equals)
{
    for (size_t length = 0; *list; list += length + (list[length] == ' ')) {
        length = strcspn(list, " ");
        size_t stem = length - (list[length - 1] == '*');
        if (strncmp(list, word, stem) == 0 &&
            (stem < length || !word[stem] || (takes_equals && list[1] == '-' && word[stem] == '=')))
            return word + stem;
    }
    return NULL;
}

bool is_listed(const char *list, const char *word)
{
    return rest_after(list, word, false) != NULL;
}

const ValuedFlag *valued_flag(const char *word, const char **joined)
{
    for (size_t i = 0; i < G_N_ELEMENTS(valued_flags); i++) {
        const char *rest = rest_after(valued_flags[i].spellings, word, true);
        if (rest) {
            *joined = rest[0] ? rest + (word[1] == '-') : NULL;
            return &valued_flags[i];
        }
    }
    return NULL;
}

FlagUse flag_use(const char *word)
{
    g_autofree char *positive =
        is_listed("-fno-* -mno-*", word) ? g_strdup_printf("-%c%s", word[1], word + strlen("-fno-")) : NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(plain_flags); i++) {
        const char *flags = plain_flags[i].flags;
        if (is_listed(flags, word))
            return plain_flags[i].use;
        if (positive && is_listed(flags, positive))
            return plain_flags[i].use == FLAG_REFUSED ? FLAG_HARMLESS : plain_flags[i].use;
    }
    return FLAG_UNKNOWN;
}

const char *flag_translation(const char *flag)
{
    for (size_t i = 0; i < G_N_ELEMENTS(translations); i++)
        if (is_listed(translations[i].flags, flag))
            return translations[i].words;
    return NULL;
}
