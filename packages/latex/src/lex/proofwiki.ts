import { readMacros, type Macros } from './definitions.ts';

const operators = `Img Preimg Dom Cdm Rng Aut Inn Orb Stab Fix Gal Si Ci Ei Li Res Ln Log Arg Card
  Char Area Dic GF GL SL PV cl cis cosec vers hav erfc adj Syl Frob Int span curl grad Hom End`;

const definitions = [
  ...operators.split(/\s+/).map((name) => `\\DeclareMathOperator{\\${name}}{${name}}`),
  ...[...'NZQRCHO'].map((letter) => `\\def\\${letter}{\\mathbb ${letter}}`),
  ...[...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((c) => `\\def\\${c}${c}{\\mathcal ${c}}`),
  String.raw`
  \def\O{\varnothing} \def\P{\mathbb P} \def\GF{\mathbb F} \def\On{\mathrm{On}}
  \def\Beta{\mathrm B} \def\Epsilon{\mathrm E} \def\bszero{\boldsymbol 0} \def\bsone{\boldsymbol 1}
  \def\d{\mathrm d} \def\rd{\,\mathrm d} \def\divides{\mid} \def\degrees{^\circ}
  \def\radians{\,\text{rad}} \def\inj{\rightarrowtail} \def\symdif{\vartriangle}
  \def\map#1#2{#1\left(#2\right)}
  \def\paren#1{\left(#1\right)} \def\struct#1{\left(#1\right)} \def\tuple#1{\left(#1\right)}
  \def\ideal#1{\left(#1\right)} \def\sqbrk#1{\left[#1\right]} \def\set#1{\left\{#1\right\}}
  \def\size#1{\left|#1\right|} \def\order#1{\left|#1\right|} \def\cmod#1{\left|#1\right|}
  \def\card#1{\left|#1\right|} \def\bigsize#1{\bigl|#1\bigr|} \def\norm#1{\left\|#1\right\|}
  \def\sequence#1{\left\langle#1\right\rangle} \def\family#1{\left\langle#1\right\rangle}
  \def\gen#1{\left\langle#1\right\rangle} \def\polar#1{\left\langle#1\right\rangle}
  \def\innerprod#1#2{\left\langle#1,#2\right\rangle}
  \def\floor#1{\left\lfloor#1\right\rfloor} \def\ceiling#1{\left\lceil#1\right\rceil}
  \def\fractpart#1{\left\{#1\right\}} \def\eqclass#1#2{\left[#1\right]_{#2}}
  \def\closedint#1#2{\left[#1,#2\right]} \def\openint#1#2{\left(#1,#2\right)}
  \def\hointr#1#2{\left[#1,#2\right)} \def\hointl#1#2{\left(#1,#2\right]}
  \def\index#1#2{\left[#1:#2\right]} \def\relcomp#1#2{\complement_{#1}\left(#2\right)}
  \def\powerset#1{\mathcal P\left(#1\right)} \def\laptrans#1{\mathcal L\left\{#1\right\}}
  \def\invlaptrans#1{\mathcal L^{-1}\left\{#1\right\}} \def\conjclass#1{\mathrm C_{#1}}
  \def\expect#1{\mathsf E\left(#1\right)} \def\var#1{\operatorname{var}\left(#1\right)}
  \def\cont#1{\operatorname{cont}\left(#1\right)} \def\intlimits#1#2#3{\left[#1\right]_{#2}^{#3}}
  \def\leadstoandfrom{\iff} \def\ds{\displaystyle}`,
  // On ProofWiki these take what follows them as an argument, and put it in brackets.
  ...'Img Preimg Dom Cdm Rng Aut Inn Orb Stab Fix Gal Char GL SL'
    .split(' ')
    .map((name) => `\\def\\${name}#1{\\operatorname{${name}}\\left(#1\\right)}`),
];

export const proofWikiDefinitions: string = definitions.join('\n');

/** ProofWiki's commonest macros. Its intervals `[a..b]` become `[a,b]`. */
export const proofWikiMacros: Macros = readMacros(proofWikiDefinitions);
