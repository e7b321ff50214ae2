"""What kind of thing each command prints, and one spelling for those that print alike."""

from __future__ import annotations

import unicodedata

from evoproof.latex.tex.tokens import commands

GREEK = commands(
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi"
    " chi psi omega varepsilon vartheta varkappa varpi varrho varsigma varphi"
    " Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
# These never take an argument, whatever follows them.
LETTERS = GREEK | commands(
    "ell nabla partial infty dots vdots ddots top bot emptyset hbar imath jmath aleph Re Im wp lnot angle"
    " dagger triangle square # % $ & _ varGamma varDelta varTheta varLambda varSigma varPhi varPsi varOmega"
)


def _inverted(table: dict[str, str]) -> dict[str, str]:
    return {other: usual for usual, others in table.items() for other in others.split()}


def _greek_letter(name: str) -> str:
    size = "CAPITAL" if name[1].isupper() else "SMALL"
    return unicodedata.lookup(f"GREEK {size} LETTER {name[1:].upper().replace('LAMBDA', 'LAMDA')}")


SPELLINGS = {_greek_letter(name): name for name in GREEK if not name.startswith(r"\var")} | _inverted(
    {
        r"\le": r"\leq \leqslant \leqq ≤ ⩽ ≦",
        r"\ge": r"\geq \geqslant \geqq ≥ ⩾ ≧",
        r"\ne": r"\neq ≠",
        "<": r"\lt",
        ">": r"\gt",
        ":=": r"\coloneqq \coloneq \colonequals \Coloneqq \triangleq \defeq \eqdef \doteq ≔ ≜",
        "=:": r"\eqqcolon \eqcolon \equalscolon ≕",
        r"\preceq": r"\preccurlyeq ⪯",
        r"\succeq": r"\succcurlyeq ⪰",
        r"\to": r"\rightarrow \longrightarrow →",
        r"\gets": r"\leftarrow \longleftarrow ←",
        r"\mapsto": r"\longmapsto ↦",
        r"\not\in": r"\notin ∉",
        r"\not\le": r"\nleq \nleqslant",
        r"\not\ge": r"\ngeq \ngeqslant",
        "-": "− –",
        r"\cdot": r"\cdotp \centerdot · ⋅",
        r"\times": "×",
        "*": r"\ast ∗",
        "/": r"\slash \div ÷",
        r"\setminus": r"\backslash \smallsetminus ∖",
        r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
        r"\binom": r"\dbinom \tbinom",
        r"\dots": r"\ldots \cdots \dotsc \dotsb \dotsm \dotsi \dotso \hdots … ⋯",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        "[": r"\lbrack",
        "]": r"\rbrack",
        "(": r"\lparen",
        ")": r"\rparen",
        r"\langle": "⟨",
        r"\rangle": "⟩",
        r"\lfloor": "⌊",
        r"\rfloor": "⌋",
        r"\lceil": "⌈",
        r"\rceil": "⌉",
        "|": r"\vert",
        r"\|": r"\Vert ‖ ∥",
        "^": r"\sp",
        "_": r"\sb",
        "'": r"\prime ′ ’",
        ":": r"\colon \vcentcolon \ordinarycolon",
        r"\wedge": r"\land ∧",
        r"\vee": r"\lor ∨",
        r"\lnot": r"\neg ¬",
        r"\top": r"\intercal ⊤",
        r"\emptyset": r"\varnothing ∅",
        r"\dagger": r"\dag †",
        r"\quad": r"\qquad \hfill \hfil",
        r"\\": r"\cr \newline \tabularnewline",
        r"\implies": r"\Rightarrow \Longrightarrow \therefore ⇒ ⟹",
        r"\impliedby": r"\Leftarrow \Longleftarrow ⇐",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow ⇔ ⟺",
        r"\pmod": r"\mod \pod",
        r"\overset": r"\stackrel",
        r"\infty": "∞",
        r"\in": "∈",
        r"\subset": "⊂",
        r"\subseteq": "⊆",
        r"\cup": "∪",
        r"\cap": "∩",
        r"\circ": "∘",
        r"\pm": "±",
        r"\approx": "≈",
        r"\equiv": "≡",
        r"\sim": "∼",
        r"\sum": "∑",
        r"\prod": "∏",
        r"\int": r"\intop \smallint ∫",
        r"\sqrt": "√",
        r"\forall": "∀",
        r"\exists": "∃",
        r"\nabla": "∇",
        r"\partial": "∂",
        r"\epsilon": "ϵ",
        r"\varepsilon": "ε",
        r"\phi": "ϕ",
        r"\varphi": "φ",
        r"\mu": "µ",
        r"\ell": "ℓ",
    }
)
BLACKBOARD = dict(zip("ℝℕℤℚℂℙ𝔼", "RNZQCPE", strict=True))

RELATIONS = frozenset({"=", "<", ">", ":=", "=:", r"\not\in", r"\not\le", r"\not\ge"}) | commands(
    "le ge ne in ni subset subseteq subsetneq supset supseteq supsetneq sqsubseteq sqsupseteq sim simeq"
    " approx approxeq cong equiv asymp propto ll gg lll ggg lesssim gtrsim lessapprox gtrapprox prec succ"
    " preceq succeq precsim succsim to gets mapsto leftrightarrow longleftrightarrow hookrightarrow"
    " rightsquigarrow leadsto rightharpoonup rightrightarrows twoheadrightarrow uparrow downarrow nearrow"
    " searrow perp models vdash nmid nsim nless ngtr nsubseteq lneq gneq lessgtr gtrless triangleleft"
    " trianglelefteq lhd unlhd Subset nrightarrow nparallel"
)
PAIRS = {
    ("<", "="): r"\le",
    (">", "="): r"\ge",
    ("=", "="): "=",
    (":", "="): ":=",
    ("=", ":"): "=:",
    ("<", "<"): r"\ll",
    (">", ">"): r"\gg",
}
SIGNS = frozenset({"+", "-", r"\pm", r"\mp"})
OPERATORS = frozenset({"*", "/"}) | commands(
    "cdot times circ otimes oplus ominus odot oslash cup cap sqcup sqcap uplus setminus wedge vee star bullet"
    " diamond boxplus boxminus boxtimes boxdot ltimes rtimes amalg wr veebar barwedge"
    " circledast bigtriangleup"
)
CONNECTIVES = commands("implies impliedby iff")
BIG_OPERATORS = commands(
    "sum prod coprod int iint iiint oint fint bigcup bigcap bigsqcup biguplus bigoplus bigotimes bigodot"
    " bigvee bigwedge bigtimes"
)
WITH_LIMITS = frozenset(
    {"max", "min", "sup", "inf", "lim", "limsup", "liminf", "argmin", "argmax", "arginf", "argsup", "esssup"}
    | {"essinf", "minimize", "maximize", "minimise", "maximise"}
)
NAMED = commands(
    "log ln lg exp sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth det dim ker deg gcd hom"
    " arg Pr max min sup inf lim limsup liminf"
)
# Names that authors also type without the backslash, and that nobody means as a product.
TYPED_PLAIN = frozenset({name[1:] for name in NAMED if len(name) > 3} | WITH_LIMITS) | frozenset(
    {"ln", "Pr", "Var", "Cov", "var", "cov", "diag", "rank", "sign", "sgn", "poly", "trace", "prox", "dist"}
)

OPENERS = frozenset("([") | commands("{ langle lfloor lceil llbracket")
CLOSERS = frozenset(")]") | commands("} rangle rfloor rceil rrbracket")
SIDED_BARS = {r"\lvert": "|", r"\rvert": "|", r"\lVert": r"\|", r"\rVert": r"\|"}
SIZES = commands("big Big bigg Bigg")

FONTS = _inverted(
    {
        "rm": r"\mathrm \mathup \symup \symrm",
        "bf": r"\mathbf \boldsymbol \bm \pmb \mathbold \symbf \symbfup \symbfit \mathbfit \mathbfup \bold",
        "bb": r"\mathbb \mathds \mathbbm \Bbb \symbb \mathbbold \vmathbb",
        "cal": r"\mathcal \symcal \EuScript \CMcal",
        "scr": r"\mathscr \symscr",
        "frak": r"\mathfrak \frak \symfrak",
        "sf": r"\mathsf \symsf",
        "tt": r"\mathtt",
        "sc": r"\mathsc",
        "it": r"\mathit \mathnormal \symit",
    }
)
FONT_SWITCHES = _inverted(
    {
        "rm": r"\rm \upshape \normalfont \rmfamily",
        "bf": r"\bf \boldmath \bfseries",
        "cal": r"\cal",
        "sf": r"\sf \sffamily",
        "tt": r"\tt \ttfamily",
        "sc": r"\sc \scshape",
        "it": r"\it \em \itshape \mit",
    }
)
TEXT_FONTS = _inverted(
    {
        "rm": r"\text \mbox \hbox \textrm \textnormal \textup \textmd",
        "bf": r"\textbf",
        "sf": r"\textsf",
        "tt": r"\texttt",
        "sc": r"\textsc",
        "it": r"\textit \emph \textsl",
    }
)
ACCENTS = _inverted(
    {
        "hat": r"\hat \widehat",
        "bar": r"\bar \overline \widebar \overbar",
        "tilde": r"\tilde \widetilde",
        "vec": r"\vec \overrightarrow \vv",
        "check": r"\check \widecheck",
        "underline": r"\underline \underbar \ubar",
        **{name: f"\\{name}" for name in ("dot", "ddot", "dddot", "breve", "acute", "grave", "mathring")},
    }
)

SILENT = frozenset({" ", "$", "\u200b", "\xad"}) | commands(
    "displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits displaylimits nonumber notag"
    " qedhere qed allowbreak nobreak relax mathstrut strut ensuremath mathinner mathord mathopen mathclose"
    " mathpunct tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge ! , / -"
    " negthinspace thinspace toprule midrule bottomrule"
    " negmedspace negthickspace par hline noindent centering nonscript delimsize unboldmath blacksquare ( )"
    " smallskip medskip bigskip IEEEnonumber IEEEyesnumber IEEEyessubnumber vcenter rlap llap clap m@th"
    " nopagebreak newpage leavevmode selectfont null qedsymbol"
)
SPACES = frozenset({"~", "\\ "}) | commands("; : > enspace enskip medspace thickspace")
KERNS = commands("kern mkern hskip mskip vskip")
