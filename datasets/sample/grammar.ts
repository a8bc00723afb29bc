/**
 * The model-written grammar of the built-in sample. In a pattern, `#name` stands for a letter that
 * is the same throughout a formula, or for a fresh expansion of a part.
 */

/** Alternatives stand one a line, or several on a line between two or more spaces. */
function either(text: TemplateStringsArray): string[] {
  return text.raw[0]!.trim().split(/\s{2,}|\n/);
}

/** A formula takes one row of each group, so that its letters suit each other. */
export const letters: Record<string, string[]> = {
  'x y z': either`x y z  x y z  x y z  t s r  u v w  y x t  z w u  s t u`,
  'a b c': either`a b c  a b c  p q r  \alpha \beta \gamma  c d a  \lambda \mu \nu  b a d`,
  'n m k': either`n m k  n m k  n k j  m n i  k n i  N M j`,
  'f g': either`f g  f g  g h  F G  \phi \psi  h f  \varphi f`,
  'A B C': either`A B C  A B C  X Y Z  S T U  U V W  E F K  M N P`,
  'G H': either`G H  G N  H K  R I  K L`,
  angle: either`\theta  \theta  \alpha  x  \phi  t`,
  eps: either`\epsilon  \varepsilon  \delta`,
};

export const parts: Record<string, string[]> = {
  d: either`1  2  2  2  3  3  4  5  6  7  8  9`,
  big: either`2  2  3  3  4  5  6  7  8`,
  num: either`#d  #d  #d  #d#d  #d0  0.#d#d  #d.#d  #d#d#d`,
  atom: either`#x  #x  #x  #y  #a  #b  #n  #d  #d  1`,
  index: either`#n  #k  0  1  2  {#n+1}  {#n-1}  {#k+1}  {2#n}`,
  power: either`2  2  2  3  #big  #n  {#n+1}  {-1}  {#n-#k}  {2#k}  {1/#big}`,
  fn: either`\sin  \cos  \tan  \log  \ln  \exp  \sin  \cos  \arctan  \cosh`,
  term: either`
    #atom  #atom  #atom  #big#x  #a#x  #x#y  #x^#power  #big#x^#big  #y^2  #a_#index  #x_#index
    \frac{#atom}{#big}  \frac{1}{#small}  \frac{#small}{#small}  \sqrt{#small}  #f(#small)
    #fn #x  #fn(#small)  e^{#small}  e^{-#x}  (#sum)^#power  #big(#sum)  |#small|  #n!  #big\pi`,
  small: either`#x  #y  #n  #big#x  #x^2  #x+#d  #x-#y  1-#x  #a+#b  #n+1  #term  #sum`,
  sum: either`#term+#term  #term-#term  #x+#d  #x-#a  1+#term  #term + #term - #term`,
  e: either`
    #term  #term  #term  #sum  #sum  #sum  -#term  \frac{#sum}{#sum}  (#sum)(#sum)  #term \cdot #term
    #term\left(#sum\right)  \sqrt{#sum}  \left(\frac{#small}{#small}\right)^#power  #poly  #atom/#big`,
  poly: either`
    #x^2+#big#x+#d  #x^2-#num  #x^3-#big#x+#d  #a#x^2+#b#x+#c  #x^4+#big#x^2-#d  #x^#n-1
    #big#x^3+#x^2#y-#y^#big  #x^2+#y^2`,
  le: either`<  \le  \leq  >  \ge  \geq`,
  rel: either`=  =  =  =  #le  #le  \neq  \approx`,
  to: either`\to  \to  \rightarrow`,
  limit: either`0  0  \infty  \infty  #a  1  0^+  -\infty`,
  bounds: either`_0^1  _0^\infty  _#a^#b  _{-\infty}^{\infty}  _0^{\pi}  _{0}^{2\pi}  _1^#n  _{-1}^{1}`,
  range: either`_{#k=1}^#n  _{#k=0}^{#n}  _{#n=1}^\infty  _{#n=0}^{\infty}  _{#k=1}^{#n-1}  _{#n\ge 1}`,
  summand: either`
    #a_#k  #k^#big  \frac{1}{#n^#big}  \frac{#x^#n}{#n!}  (-1)^#k #term  #a_#n #x^#n  #term
    \frac{(-1)^#n}{#big#n+1}  \frac{#term}{#n(#n+#d)}  \binom{#n}{#k}#x^#k`,
  numbers: either`\mathbb{R}  \mathbb{R}  \mathbb{Z}  \mathbb{N}  \mathbb{Q}  \mathbb{C}  \mathbb R`,
  space: either`#numbers  #numbers^#n  #numbers^#big  #A  #B  #interval`,
  interval: either`[0,1]  [#a,#b]  (0,\infty)  (#a, #b)  [0,#d)  (-#d,#d]  [-\pi,\pi]`,
  set: either`
    #A  #B  #C  #A  #B  #A_#index  #A^c  \overline{#A}  (#sets)  \{#atom\}  #f(#A)  #f^{-1}(#B)`,
  sets: either`#set\cup #set  #set \cap #set  #set\setminus #set  #set\times #set`,
  within: either`\subset  \subseteq  \subseteq  \supset  =`,
  claim: either`P  Q  R  p  q  \neg P  \neg q  (#claims)  P(#x)  Q(#x,#y)`,
  claims: either`#claim\land #claim  #claim \lor #claim  #claim\to #claim  #claim \wedge #claim`,
  entry: either`0  0  1  1  #d  -#d  #a  #b  #x  #term`,
  matrix: either`
    \begin{pmatrix}#entry & #entry\\ #entry & #entry\end{pmatrix}
    \begin{bmatrix} #entry & #entry \\ #entry & #entry \end{bmatrix}
    \begin{pmatrix}#entry\\ #entry\\ #entry\end{pmatrix}
    \begin{bmatrix}#entry&#entry&#entry\\#entry&#entry&#entry\\0&0&#entry\end{bmatrix}`,
  group: either`#G  #H  S_#big  D_{#n}  \mathbb{Z}_#big  \mathbb{Z}/#n\mathbb{Z}  #G/#H  GL_#big(#numbers)`,
  event: either`#A  #B  #A\cap #B  #A \cup #B  X=#k  X #le #atom  Y=#d  #A^c`,
  variable: either`X  Y  X^2  XY  X+Y  X_#index  #a X+#b  e^{tX}`,
  vector: either`#x  #y  \vec{#x}  \mathbf{#y}  #A#x  #x+#y  #x-#y  #x_#index`,
};

export const fields: Record<string, string[]> = {
  arithmetic: either`
    #num+#num=#x  #num\times #num  \frac{#num}{#num}  #big^{#d#d}  #n #rel #num  #x=-#num
    #num \cdot 10^{-#d}  \sqrt{#num}  #x=\pm\sqrt{#small}  #d, #d, #d#d, \ldots  #a:#b=#d:#d`,
  algebra: either`
    #e  #e  #e #rel #e  #e = #e  #poly=0  #y=#e  #f(#x)=#e  #f(#x,#y) = #e  #e=#e=#e  #term #rel #atom
    #x=\frac{-#b\pm\sqrt{#sum}}{#big#a}  \sqrt[#big]{#sum}  #e=0 \implies #x=#term  \log_#big(#small)=#term
    #f(#x)=\begin{cases}#term & #x #le 0\\ #term & \text{otherwise}\end{cases}
    \begin{cases}#sum=#d\\ #sum=#term\end{cases}  (#f\circ #g)(#x)=#e
    \begin{aligned}#e &= #e \\ &= #e\end{aligned}`,
  inequalities: either`
    #e #le #e  0<#x<#term  |#sum| \le |#term|+|#term|  #a,#b,#c>0  #term\le #term\le #term
    \frac{#a}{#b+#c}+\frac{#b}{#c+#a} \geq #term  \max(#small,#small) #le #term  #eps>0  #x #le #term`,
  calculus: either`
    \int #e\,d#x  \int#bounds #e \, d#x  \int#bounds #term\,d#x = #e  #f'(#x)=#e  #f''(#atom) #rel #term
    \frac{d}{d#x}\left(#sum\right)=#e  \lim_{#x#to #limit} #term  \lim_{#x #to #limit}\frac{#e}{#small}=#atom
    \int#bounds\int#bounds #term\,d#x\,d#y  \frac{\partial #f}{\partial #x}=#e  #f(#atom)=#num  d#y=#term\,d#x`,
  series: either`
    \sum#range #summand  \sum#range #summand #rel #e  \prod#range\left(1+#summand\right)  #a_#index=#e
    #a_{#n+1}=#big#a_#n+#term  \lim_{#n#to\infty}#a_#n=#atom  #a_1+#a_2+\cdots+#a_#n #rel #term
    #x_1,\ldots,#x_#n  #x_#n #to #limit  \{#a_#n\}  #f(#n)=O(#term)  #term \sim #term`,
  analysis: either`
    |#f(#x)-#f(#atom)|<#eps  #f:#space#to #space  \|#f\|_#big #le #term  #f\in L^#big(#space)
    \sup_{#x\in #space}|#f_#n(#x)-#term| #le #eps  \forall #eps>0, |#sum|<#eps  #x\in #space
    \mu(#sets)\le\mu(#set)+\mu(#set)  \int_#A |#f|^#big\,d\mu<\infty  #f\in C^#d(#space)  #interval`,
  differentialEquations: either`
    #y''+#big#y'+#a#y=#e  \frac{d#y}{d#x}=#e  #y(0)=#num  u_t=#a u_{xx}+#term  \nabla\cdot #f=#term
    \frac{\partial^2 #f}{\partial #x^2}+\frac{\partial^2 #f}{\partial #y^2}=#term  \dot{#x}=#e
    #y=C_1e^{#big#x}+C_2#term  \Delta #f = #term`,
  geometry: either`
    \sin^2#angle+\cos^2#angle #rel #term  \cos(#big#angle)=#e  \tan #angle=\frac{#small}{#small}
    \angle ABC=#d0^\circ  (#atom,#atom)  (#term, #term, #term)  AB^2+BC^2 #rel #term  r=#big\sin #angle
    \frac{#x^2}{#a^2}+\frac{#y^2}{#num}=1  V=\frac{#d}{#big}\pi r^#big  #angle=\frac{\pi}{#big}`,
  complexAnalysis: either`
    z=#atom+#big i  |z-#atom| #le #term  e^{i#angle}=#e  \overline{z}=#e  \oint_C \frac{#f(z)}{z-#atom}\,dz
    \operatorname{Re}(#small) #le #atom  \zeta(#small)=#e  \Gamma(#small)=#e`,
  linearAlgebra: either`
    #A=#matrix  #matrix#matrix  \det(#A-#a I)=#e  #A#x=#a#x  (#A#B)^T=#B^T#A^T  #A^#power #rel #B  #A#B=#B#C
    \langle #vector,#vector\rangle #rel #term  \|#vector\| #le \|#vector\|+#term  #n\times #m  #A=P#B P^{-1}
    \dim #A=#small  \operatorname{rank}(#A) #le #small  \operatorname{tr}(#A^#power)=#term  #A\oplus #B`,
  abstractAlgebra: either`
    #group\cong #group  #group\times #group  |#G|=#num  [#G:#H]=#small  #f:#group#to #group  #a\in #group
    #f(#x#y)=#f(#x)#g(#y)  #x#y#x^{-1}\in #H  \ker #f #within #H  #numbers[#x]/(#poly)  #A\otimes_#G #B
    \mathbb{Q}(\sqrt{#big})  0#to #A#to #group#to #C#to 0  \operatorname{Hom}(#group,#group)`,
  numberTheory: either`
    #term\equiv #atom\pmod{#num}  #a^{#n-1}\equiv #d \pmod #n  \gcd(#small,#small)=#atom  #n\mid #sum
    #n=#big#k+#d  #x^#big+#y^#big=#term  \lfloor #e\rfloor  \sum_{d\mid #n}#f(d)=#term  #big^#n-#d`,
  combinatorics: either`
    \binom{#small}{#k}  \binom{#n}{#k}=#e  \frac{#n!}{#k!(#n-#d)!}  |#sets|=#term  \{1,2,\ldots,#small\}
    T(#n)=#big T(#n/#big)+#term  \deg(#x) #le #term  {#n \choose #big} #rel #term`,
  sets: either`
    #sets  #sets #within #set  #set #within #sets  #x\in #sets  #y\notin #set  #sets=\emptyset  #set #within #set
    #A=\{#x\in #space : #term #rel #atom\}  \{#x \mid #e #le #atom\}  \bigcup#range #A_#k  \{#atom,#atom,#num\}`,
  logic: either`
    #claims  #claims\iff #claim  \forall #x\,(#claims)  \exists #x\in #space: #e=#atom  #claim\vdash #claims
    \neg(#claims)\equiv #claim  #x\in #set\Rightarrow #term #rel #atom`,
  topology: either`
    d(#x,#y) #le d(#x,#z)+#term  B(#x,#eps)#within #set  \pi_1(#A)\cong #group  H_#index(S^#big)=0
    \partial #A #within #set  #x\mapsto #e  #f\colon #A\times #interval#to #B  (#A,\tau)`,
  probability: either`
    P(#event)=#e  P(#event\mid #event)=\frac{P(#event)}{P(#event)}  E[#variable]=#e  X\sim N(#atom,\sigma^2)
    \operatorname{Var}(#variable)=#e  \mathbb{E}[#variable] #le #term  f_X(#x)=#a e^{-#a#x}+#term  P(#event)
    \bar{X}=\frac{1}{#n}\sum#range X_#k  \hat{#a}=#e`,
};
