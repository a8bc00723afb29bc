import { describe, expect, test } from 'vitest';
import { operatorTree } from '../src/index.ts';
import { outline, table } from './outline.ts';

const reads = (rows) => test.each(rows)('%s', (latex, tree) => expect(outline(latex)).toBe(tree));

describe('lists on a side of a relation', () =>
  reads(table`
    p,q=1,2,3              =‹,‹p q› ,‹1 ,‹2 3›››
    x=0,-1                 =‹x ,‹0 -‹1›››
    f,g:A\to B             :‹,‹f g› \to‹A B››
    F,G\mapsto H           \mapsto‹,‹F G› H›
    1\le i,j\le n          \le‹1 \le‹,‹i j› n››
    0<x,y\in A             <‹0 \in‹,‹x y› A››
    8,9\in S               \in‹,‹8 9› S›
    x=1,y=2                ,‹=‹x 1› =‹y 2››
    x^3,x>0                ,‹x‹^‹3›› >‹x 0››
    j=1,\;j\;\mathrm{odd}  ,‹=‹j 1› j‹\mathrm‹o‹d d››››
  `));

describe('wedges and connectives', () =>
  reads(table`
    K=u\wedge v=0                     =‹K =‹\wedge‹u v› 0››
    \omega=dx\wedge dy                =‹\omega \wedge‹d‹x› d‹y›››
    \alpha\wedge\beta+\gamma\wedge\delta  +‹\wedge‹\alpha \beta› \wedge‹\gamma \delta››
    0\le s\wedge t\le 1               \le‹0 \le‹\wedge‹s t› 1››
    x=a\vee x=b                       \vee‹=‹x a› =‹x b››
    f=a\land b                        =‹f \land‹a b››
    x=1\land P(x)                     \land‹=‹x 1› P‹( x )››
    p\to q\equiv\neg p\lor q          \equiv‹\to‹p q› \lor‹\neg‹p› q››
    a\equiv b\implies a\vee c\equiv b\vee c  \implies‹\equiv‹a b› \equiv‹\vee‹a c› \vee‹b c›››
    2x=4\to x=2                       \to‹=‹2‹x› 4› =‹x 2››
    R=k\to S=T                        =‹R \to‹k =‹S T›››
  `));

describe('quantifiers and types', () =>
  reads(table`
    \forall x\,P(x)\to\forall x\,Q(x)  \to‹\forall‹x P‹( x )›› \forall‹x Q‹( x )›››
    \forall x(x>0)\to y>0             \to‹\forall‹x ( >‹x 0› )› >‹y 0››
    \forall a,b\in G\;ab=ba           \forall‹\in‹,‹a b› G› =‹a‹b› b‹a›››
    \forall x,y\in A[x<y]             \forall‹\in‹,‹x y› A› [ <‹x y› ]›
    \forall(a:A).\,a=a                \forall‹( :‹a A› ) . =‹a a››
    \lambda x.\,f(x)                  \lambda‹x . f‹( x )››
    \prod_{x:A}f(x)=g(x)              \prod‹_‹:‹x A›› =‹f‹( x )› g‹( x )›››
    \sum_{j:j>i}a=b                   =‹\sum‹_‹:‹j >‹j i››› a› b›
    \Gamma,x:A\vdash b:B              \vdash‹,‹\Gamma :‹x A›› :‹b B››
    a:\equiv b                        \equiv‹a : b›
  `));

describe('spacing, stops and labels', () =>
  reads(table`
    u_k=0\qquad k\in J       =‹u‹_‹k›› 0 \in‹k J››
    u_k=0\hspace{1cm}k\in J  =‹u‹_‹k›› 0 \in‹k J››
    a=1~{}~{}~{}b=2          =‹a 1 =‹b 2››
    a=b\,c                   =‹a b‹c››
    u=v+2.\quad(**)          =‹u +‹v 2› . ( *‹*› )›
    u=v,\qquad(3)            =‹u v , ( 3 )›
    (a)\quad x=1             =‹( a ) x 1›
    f=g\ \ a.e.              =‹f g a.e.›
  `));

describe('words', () =>
  reads(table`
    x=1 or x=2                        or‹=‹x 1› =‹x 2››
    a>0 and b>0                       and‹>‹a 0› >‹b 0››
    ln x+cos x                        +‹ln‹x› cos‹x››
    2xsinx                            2‹x sin‹x››
    I\subset R\text{ pure}            \subset‹I R \text‹pure››
    2\mathcal{H}\text{om}(F)          2‹\mathcal‹H \text‹om› ( F )››
    x\in\mathcal{F}                   \in‹x \mathcal‹F››
    x_{max}                           x‹_‹m‹a x›››
    u+if                              +‹u i‹f››
    a\equiv b(mod n)                  \equiv‹a b ( mod‹n› )›
    f=0\ for\ all\ i\in I             for‹=‹f 0› all‹\in‹i I›››
    GL_n(R)                           G‹L _‹n› ( R )›
    dim(Null(T))                      dim‹( N‹u l l ( T )› )›
    axy(b+c)                          a‹x y ( +‹b c› )›
    3\,\mathrm{tr}\,B                 3‹\mathrm‹t‹r› B››
    2\,\mathrm{cm}\,x                 2‹\mathrm‹c‹m›› x›
    y=\text{image of }x\text{ in }M   =‹y \text‹\text‹image of x› in M››
    \text{if }T\to S\text{ factors through }U  \text‹if \text‹\to‹T S› factors through U››
  `));

describe('calls and factors', () =>
  reads(table`
    2\delta(s-t)         2‹\delta‹( -‹s t› )››
    2a(s-t)              2‹a ( -‹s t› )›
    2u(x)u(x+h)          2‹u‹( x )› u‹( +‹x h› )››
    2a(p^3)              2‹a ( p‹^‹3›› )›
    y\mleft(y-7\mright)  y‹\mleft( -‹y 7› \mright)›
    \sin(2n+1)x          \sin‹(‹+‹2‹n› 1› ) x››
    \sin(x+1)x           \sin‹( +‹x 1› ) x›
    \dim V/W             \dim‹/‹V W››
    \dim V/2             /‹\dim‹V› 2›
    n!!                  !‹n !›
  `));

describe('derivatives, integrals and big operators', () =>
  reads(table`
    3\frac{d}{dt}g(t)                3‹\frac‹d d‹t› g‹( t )›››
    a\frac{\partial}{\partial x}f+b  +‹a‹\frac‹\partial \partial‹x› f›› b›
    \int P dx+Q dy                   \int‹+‹P‹d‹x›› Q‹d‹y››››
    \int f\,dx+\int g\,dx            +‹\int‹f d‹x›› \int‹g d‹x›››
    \int dx\wedge dy                 \int‹\wedge‹d‹x› d‹y›››
    \int_0^1{f\,dx}=1                =‹\int‹_‹0› ^‹1› f d‹x›› 1›
    \lim_nf\lim_ng                   \lim‹_‹n› f \lim‹_‹n› g››
    \sum_ia\sum_jb                   \sum‹_‹i› a‹\sum‹_‹j› b›››
    A\bigcup B=C                     =‹\bigcup‹A B› C›
    U\coprod_VW                      \coprod‹U _‹V› W›
    A\equiv 2\mod N+1                \equiv‹A 2 \mod‹+‹N 1›››
    y\mapsto h\bmod p                \mapsto‹y \bmod‹h p››
  `));

describe('signs in disguise', () =>
  reads(table`
    y={-}{\frac{2}{3}}z              =‹y -‹{‹\frac‹2 3› z›››
    62{-3}x                          -‹62 3‹x››
    {a+b=}c                          =‹+‹a b› c›
    A\widehat{\otimes}_BC            \widehat‹A \otimes _‹B› C›
    M\otimes R/I                     \otimes‹M /‹R I››
    X/\sim\to Y                      \to‹/‹X \sim› Y›
    {}'F_2=0                         =‹F‹' _‹2›› 0›
    AC\bot BD                        \bot‹A‹C› B‹D››
    2\uparrow\uparrow 5+1            +‹\uparrow‹2 \uparrow 5› 1›
    L^{\otimes n+1}                  L‹^‹\otimes‹+‹n 1››››
    K\otimes_AC_a                    \otimes‹K _‹A› C‹_‹a›››
    1+_2F_1                          +‹1 F‹_‹2› _‹1›››
    p|q|r                            |‹p |‹q r››
    k|x|t                            k‹| x | t›
    f\big{|}_S=g                     =‹|‹f _‹S›› g›
    \left|A\right|^{}\mathclose{}^2  \left|‹A \right| ^ ^‹2››
  `));

describe('diagrams and arrays', () =>
  reads(table`
    \xymatrix{A\otimes B\ar@{-->}[r]^-{f}\ar@<1ex>[d]_g&C}  \xymatrix‹&‹\otimes‹A B \ar‹[ r ] ^‹f›› \ar‹[ d ] _‹g››› C››
    \begin{array}[]{cc}a&b\end{array}  \begin{array}‹&‹a b› \end{array}›
  `));

test.each(table`
  \int{f\,dx}  0 1 1 1 4 1
  a~{}+b       4 1 1 0 4
  {(}a)        2 0 2 2 2
`)('braces that group nothing in %s hang beside what they enclose', (latex, heads) => {
  expect(operatorTree(latex).heads.join(' ')).toBe(heads);
});
