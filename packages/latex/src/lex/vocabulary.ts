// The known commands and symbols, with the role, precedence and synonyms of each.
import { Level, type Meaning, type Role, type TokenKind } from './lexeme.ts';

export const meanings = new Map<string, Meaning>();
/** The character that a name prints as, where it has one. */
export const glyphs = new Map<string, string>();

/** Entries are parted by spaces and synonyms by `~`. Commands are listed without a backslash. */
function define(role: Role, kind: TokenKind, entries: string, level = 0, arity = 0): void {
  for (const entry of entries.trim().split(/\s+/)) {
    const spellings = entry.split('~').map((s) => (/^[A-Za-z]/.test(s) ? `\\${s}` : s));
    // A property's key is interned, so the parser compares such a name with a literal at once.
    const [name] = Object.keys({ [spellings[0]!]: true }) as [string];
    const meaning = { name, role, kind, level, arity };
    for (const spelling of spellings) meanings.set(spelling, meaning);
    const glyph = spellings.find((spelling) => !spelling.startsWith('\\'));
    if (glyph) glyphs.set(meaning.name, glyph);
  }
}

define(
  'letter',
  'letter',
  `alpha~α beta~β gamma~γ delta~δ epsilon~ϵ varepsilon~ε zeta~ζ eta~η theta~θ vartheta~ϑ iota~ι
  kappa~κ varkappa~ϰ lambda~λ mu~μ~µ nu~ν xi~ξ omicron~ο pi~π varpi~ϖ rho~ρ varrho~ϱ sigma~σ
  varsigma~ς tau~τ upsilon~υ phi~ϕ varphi~φ chi~χ psi~ψ omega~ω digamma~ϝ Gamma~varGamma~Γ
  Delta~varDelta~Δ~∆ Theta~varTheta~Θ Lambda~varLambda~Λ Xi~varXi~Ξ Pi~varPi~Π Sigma~varSigma~Σ
  Upsilon~varUpsilon~Υ Phi~varPhi~Φ Psi~varPsi~Ψ Omega~varOmega~Ω ell~ℓ hbar~hslash~ℏ imath~ı
  jmath~ȷ aleph~ℵ beth~ℶ gimel~ℷ daleth~ℸ wp~℘ eth~ð mho~℧ Bbbk`,
);
define(
  'symbol',
  'symbol',
  String.raw`infty~∞ emptyset~varnothing~empty~∅ top~⊤ bot~⊥ square~Box~□ blacksquare~■ prime
  ldots~dots~cdots~dotsc~dotsb~dotsm~dotsi~dotso~hdots~mathellipsis~…~⋯ vdots~⋮ ddots~⋱ iddots~⋰
  dagger~dag~† ddagger~ddag~‡ flat~♭ sharp~♯ natural~♮ clubsuit~♣ diamondsuit~♢ heartsuit~♡
  spadesuit~♠ checkmark~✓ bigstar~★ Diamond~lozenge~◇ blacklozenge complement~∁ intercal~⊺ surd
  triangledown~bigtriangledown~▽ blacktriangle blacktriangledown bigcirc~ocircle~◯ S~§ P~¶ pounds~£ euro~€
  yen~¥ copyright LaTeX TeX qed qedsymbol \$ \_ \& ? # @ "`,
);
define(
  'function',
  'function',
  `sin cos tan cot sec csc arcsin arccos arctan arccot arcsec arccsc sinh cosh tanh coth sech csch
  exp log ln lg det dim ker deg arg gcd lcm hom Pr Re~ℜ Im~ℑ sgn tr Tr rank erf`,
);
define('function', 'operator', 'angle~∠ measuredangle~∡ sphericalangle triangle~bigtriangleup~△');
define('function', 'function', 'operatorname~operatorname*~operatornamewithlimits mathop', 0, 1);
define(
  'big',
  'operator',
  `sum~∑ prod~∏ coprod~∐ bigcup~⋃ bigcap~⋂ bigsqcup~⨆ biguplus~⨄ bigvee~⋁ bigwedge~⋀ bigoplus~⨁
  bigotimes~⨂ bigodot~⨀ bigtimes~⨉ int~intop~smallint~∫ iint~∬ iiint~∭ iiiint~⨌ idotsint oint~∮
  oiint~∯ fint~⨏`,
);
define(
  'big',
  'function',
  `lim limsup~varlimsup liminf~varliminf varinjlim~injlim varprojlim~projlim max min sup inf
  argmax argmin`,
);
define('quantifier', 'operator', 'forall~∀ exists~exist~∃ nexists~∄');
define('prefix', 'operator', String.raw`neg~lnot~¬ partial~∂ nabla~∇ √ \# not`);
define('postfix', 'operator', String.raw`! \%~% °~º~degree`);
define('script', 'script', '^~sp _~sb', 0, 1);
define('mark', 'script', `'~′~’~´ ″ ‴`);

define('infix', 'separator', String.raw`\\~cr~newline`, Level.row);
define('infix', 'separator', '&', Level.cell);
define('infix', 'operator', 'over choose atop brace brack', Level.over);
define('infix', 'separator', ',~，~、 ;~；', Level.list);
define(
  'infix',
  'relation',
  `implies~Rightarrow~Longrightarrow~⇒~⟹ impliedby~Leftarrow~Longleftarrow~⇐~⟸
  iff~Leftrightarrow~Longleftrightarrow~⇔~⟺ nRightarrow~⇏ nLeftarrow~⇍ nLeftrightarrow~⇎
  therefore~∴ because~∵`,
  Level.implication,
);
define('infix', 'operator', 'lor vee~∨ veebar~⊻', Level.or);
define('infix', 'operator', 'land wedge~∧ barwedge~⊼ And', Level.and);
define('infix', 'separator', ':~colon~vcentcolon~：~∶', Level.colon);
define(
  'infix',
  'relation',
  `=~＝ <~lt~＜ >~gt~＞ ne~neq~≠ le~leq~leqslant~leqq~≤~⩽~≦ ge~geq~geqslant~geqq~≥~⩾~≧ ll~≪ gg~≫
  lll ggg nless~≮ ngtr~≯ nleq~nleqslant~≰ ngeq~ngeqslant~≱ lneq~lneqq~⪇ gneq~gneqq~⪈ lesssim~≲
  gtrsim~≳ lessapprox gtrapprox lessgtr~≶ gtrless~≷ lesseqgtr gtreqless eqslantless eqslantgtr
  lessdot gtrdot equiv~≡ nequiv~≢ approx~thickapprox~≈ approxeq sim~thicksim~∼ nsim~≁ simeq~≃
  backsim eqsim cong~≅ ncong~≇ asymp~≍ propto~varpropto~∝ doteq~≐ doteqdot fallingdotseq
  risingdotseq triangleq~≜ coloneqq~coloneq~≔ eqqcolon~≕ circeq eqcirc bumpeq in~∈~∊ notin~∉
  ni~owns~∋ subset~⊂ supset~⊃ subseteq~subseteqq~⊆ supseteq~supseteqq~⊇
  subsetneq~subsetneqq~varsubsetneq~varsubsetneqq~⊊ supsetneq~supsetneqq~varsupsetneq~⊋ nsubset~⊄
  nsubseteq~⊈ nsupseteq~⊉ Subset~⋐ Supset~⋑ sqsubset~⊏ sqsupset~⊐ sqsubseteq~⊑ sqsupseteq~⊒ prec~≺
  succ~≻ preceq~⪯ succeq~⪰ nprec nsucc npreceq nsucceq precsim~≾ succsim~≿ precapprox succapprox
  preccurlyeq~≼ succcurlyeq~≽ curlyeqprec curlyeqsucc precneqq succneqq perp~⟂ parallel~∥
  nparallel~∦ nmid~∤ vdash~⊢ dashv~⊣ nvdash~⊬ models~vDash~⊨ nvDash~⊭ Vdash~⊩ bowtie~Join~⋈
  lhd~triangleleft~vartriangleleft~⊲~◁ rhd~triangleright~vartriangleright~⊳~▷
  unlhd~trianglelefteq~trianglelefteqslant~⊴ unrhd~trianglerighteq~trianglerighteqslant~⊵
  ntriangleleft ntrianglelefteq pitchfork
  to~rightarrow~longrightarrow~→~⟶~➜ gets~leftarrow~longleftarrow~←~⟵ mapsto~longmapsto~↦~⟼
  leftrightarrow~longleftrightarrow~↔~⟷ hookrightarrow~↪ hookleftarrow~↩ twoheadrightarrow~↠
  twoheadleftarrow rightarrowtail~↣ rightharpoonup~⇀ rightharpoondown leftharpoonup
  leftharpoondown rightleftharpoons~⇌ leftrightharpoons rightrightarrows~⇉ leftleftarrows
  rightleftarrows~⇄ leftrightarrows rightsquigarrow~leadsto~⇝ leftrightsquigarrow nrightarrow~↛
  nleftarrow nleftrightarrow uparrow~↑ downarrow~↓ updownarrow Uparrow~⇑ Downarrow~⇓ Updownarrow
  nearrow~↗ searrow~↘ swarrow~↙ nwarrow~↖ curvearrowright~↷ curvearrowleft circlearrowright
  circlearrowleft multimap dashrightarrow~dasharrow~⇢ looparrowright dashleftarrow mapsfrom~longmapsfrom
  Coloneqq eqqsim napprox nsimeq nni~notni nsubseteqq nsupset nVdash Vvdash
  ntriangleright ntrianglerighteq lnsim gnsim precnsim succnsim backsimeq
  shortmid shortparallel nshortmid between Rrightarrow Lleftarrow rightarrowtriangle upuparrows
  downdownarrows leftarrowtail Mapsto Bumpeq Doteq`,
  Level.relation,
);
define(
  'infix',
  'relation',
  `xrightarrow xleftarrow xleftrightarrow xRightarrow xLeftarrow xLeftrightarrow xmapsto
  xhookrightarrow xtwoheadrightarrow xlongequal mathrel`,
  Level.relation,
  1,
);
define(
  'infix',
  'operator',
  'cup~∪ setminus~smallsetminus~backslash~∖ sqcup~⊔ uplus~⊎ amalg~⨿ vartriangle mod',
  Level.union,
);
define('infix', 'operator', 'cap~∩ sqcap~⊓', Level.intersection);
define(
  'infix',
  'operator',
  '+~＋ -~−~–~—~‐~‑~－ pm~± mp~∓ oplus~⊕ ominus~⊖ boxplus~⊞ boxminus~⊟ dotplus~∔',
  Level.sum,
);
define(
  'infix',
  'operator',
  `times~×~✕ cdot~cdotp~centerdot~⋅~·~∙ /~slash~∕~⁄ div~÷ circ~∘~◦ *~ast~∗ star~⋆ bullet~• .~ldotp
  otimes~⊗ odot~⊙ oslash~⊘ boxtimes~⊠ boxdot circledast~⊛ circledcirc ltimes~⋉ rtimes~⋊ wr~≀
  diamond~⋄ bmod restriction~upharpoonright~↾ smile~smallsmile~⌣ frown~smallfrown~⌢ diagup
  diagdown curlyvee curlywedge sslash~⫽ leftthreetimes rightthreetimes circleddash divideontimes
  lrcorner~⌟ llcorner~⌞`,
  Level.product,
);
define('infix', 'operator', 'mathbin', Level.product, 1);

define(
  'open',
  'bracket',
  String.raw`{ (~（~lparen~lgroup [~lbrack~［ \{~lbrace~｛ langle~lang~⟨~〈~〈 lfloor~⌊ lceil~⌈
  llbracket~⟦ ulcorner~⌜ llangle~⟪`,
);
define(
  'close',
  'bracket',
  String.raw`} )~）~rparen~rgroup ]~rbrack~］ \}~rbrace~｝ rangle~rang~⟩~〉~〉 rfloor~⌋ rceil~⌉
  rrbracket~⟧ urcorner~⌝ rrangle~⟫`,
);
define('bar', 'bracket', String.raw`|~vert~lvert~rvert~｜ \|~Vert~lVert~rVert~‖`);
define('bar', 'relation', 'mid~∣');

const styles = `mathbb~Bbb~mathbbm~mathds mathcal mathscr mathfrak mathrm~mathup mathit mathsf mathtt
  mathbf~bold~boldsymbol~bm~pmb mathnormal`;
define('command', 'command', styles, 0, 1);
define(
  'command',
  'command',
  `hat~widehat tilde~widetilde bar overline underline vec overrightarrow overleftarrow
  overleftrightarrow underrightarrow underleftarrow dot ddot dddot ddddot check~widecheck breve
  acute grave mathring overbrace underbrace overparen~wideparen~overarc utilde sqrt boxed cancel
  bcancel sout pmod pod substack mathord mathopen mathclose mathpunct mathinner smash rlap llap
  mathclap mathrlap mathllap vcenter matrix pmatrix cases array eqalign displaylines
  shoveleft shoveright lefteqn slashed abs norm bra ket braket xymatrix`,
  0,
  1,
);
define(
  'command',
  'command',
  `frac~dfrac~tfrac~nicefrac~sfrac cfrac binom~dbinom~tbinom overset~stackrel underset cancelto
  sideset`,
  0,
  2,
);
define('command', 'command', 'prescript', 0, 3);
define('command', 'command', 'genfrac', 0, 6);
define(
  'text',
  'command',
  `text~textrm~textnormal~textup~mbox~hbox textbf textit~textsl~emph textsf texttt textsc fbox
  intertext~shortintertext ref~eqref unicode`,
  0,
  1,
);
define('switch', 'command', 'rm bf it sf tt cal scr frak mit boldmath');

/** Spacing commands with their widths, and layout that takes no argument. */
export const spacing = new Map<string, number>(
  [
    ...Object.entries({
      '!': -1,
      ',': 1,
      thinspace: 1,
      ':': 2,
      '>': 2,
      ';': 2,
      space: 2,
      medspace: 2,
    }),
    ...Object.entries({ thickspace: 2, enspace: 3, enskip: 3, quad: 6, qquad: 12, hfill: 6 }),
    ...Object.entries({ eqno: 12, leqno: 12 }),
    ...String.raw`/ - negthinspace negmedspace negthickspace displaystyle textstyle scriptstyle
  scriptscriptstyle limits nolimits displaylimits nonumber notag hline hdashline toprule midrule
  bottomrule tiny Tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge strut
  mathstrut relax protect allowbreak nobreak displaybreak linebreak qedhere hfil centering noindent
  smallskip medskip bigskip xspace ensuremath`
      .split(/\s+/)
      .map((name): [string, number] => [name, 0]),
  ].map(([name, width]) => [`\\${name}`, width]),
);

/** Layout whose first argument is not shown as part of the formula. */
export const layoutWithArgument = new Set(
  `label tag color textcolor colorbox hspace vspace mspace phantom hphantom vphantom require cline
  noalign uproot leftroot raisebox scalebox rotatebox`
    .split(/\s+/)
    .map((name) => `\\${name}`),
);
