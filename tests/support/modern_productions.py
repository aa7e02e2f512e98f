"""More of the grammar of random games, for one game in three: named rules, branches, and nested decisions.

`<calm STMT>` has no `any`, which cannot follow a decision in its option. `<named INT>` becomes a named rule,
and `<applied INT>` one that is given a further argument.
"""

from support.productions import read_productions

MODERN = read_productions("""
INT
  2 - (if <BOOL> <INT> <INT>)
  1 - (case <STR> (RED <INT>) ((BLUE, GREEN) <small>) (else <INT>))
  1 - (least <INT> <INT>)
  1 - (greatest <INT> <small> <INT>)
  1 - (least <c=CARDS> <bind CARD> <safe INT>) ? (> (size $c) 0)
  1 - (greatest player <bind PLAYER> <safe INT>)
  1 r (greatest <EACH> <safe INT>)
  2 - (let <BOUND> <safe INT>)
  2 - <named INT>
  1 - <applied INT>
BOOL
  1 - (if <BOOL> <BOOL> <BOOL>)
  1 - (in <STR> <STRS>)
  1 - (in <INT> <INTS>)
  1 - (in <MAYBE_CARD> <CARDS>)
  1 - (eliminated <PLAYER>)
  2 - <named BOOL>
  1 - <applied BOOL>
STR
  1 - (if <BOOL> <STR> <STR>)
PLAYER
  2 - (after <PLAYER>)
  1 - (before <PLAYER>)
  1 - (if <BOOL> <PLAYER> <PLAYER>)
  1 - (<END> <c=PLAYERS>) ? (> (size $c) 0)
PLAYERS
  3 - (active player)
  3 - (others-after <PLAYER>)
COUNTER
  1 - <named COUNTER>
CARD
  2 - (if <BOOL> <CARD> <CARD>)
PILE
  1 - (if <BOOL> <pile> <pile>)
  1 - <named PILE>
VIEW
  1 - (if <BOOL> <VIEW> <CARDS>)
  1 - (let <BOUND> <safe VIEW>)
  1 - <applied VIEW>
GROUPS
  1 - (let <BOUND> <safe GROUPS>)
STMT
  4 - (if <BOOL> <STMT> <STMT>)
  2 - (case (% <INT> 3) (0 <STMT>) (1 <STMT> <STMT>))
  1 - (case <STR> ((RED, R1) <STMT>) (<STR> <STMT>) (else <STMT>))
  2 - (do ((set <c=counter> 0) (while (and (< $c 3) <BOOL>) (inc $c 1) <STMT>)))
  1 - (eliminate <PLAYER>)
  1 - (restore <PLAYER>)
  3 - <named STMT>
  2 - <applied STMT>
  1 r (while <BOOL> <STMT>)
OPTION
  3 - (if <BOOL> <OPTION> <OPTION>)
  5 + (any <seen> <bind CARD> (do (<PLAY> <PAUSING>)))
  3 + (any <KEPT_EACH> <PAUSING>)
  2 + <PAUSING>
  1 - (if <BOOL> <PAUSING> <OPTION>)
  1 - (do ((<BOOL> <leave>) <OPTION>))
PAUSING
  6 ! (ask <PLAYER> (<ANSWERS>))
  3 ! (together <CROWD> (<ANSWERS>))
  1 ! (choice (<ANSWERS>))
  1 ! (offer <CROWD> (<ANSWERS>) <calm STMT>)
  6 + (do (<calm STMT> <PAUSING> <calm STMT>))
  3 + (do (<PAUSING> <PAUSING>))
  3 + (<BOOL> <PAUSING>)
  2 + (if <BOOL> <PAUSING> <calm STMT>)
  1 - (case (% <INT> 3) (0 <PAUSING> <calm STMT>) (1 <calm STMT>) (else <PAUSING>))
  4 + (all <KEPT_EACH> (do (<PAUSING> <calm STMT>)))
  5 + (let <KEPT> (do (<PAUSING> <calm STMT>)))
  1 - (let <BOUND> (do (<PAUSING> <calm STMT>)))
  2 - (repeat <positive> <PAUSING>)
  2 - (do ((set <c=counter> 0) (while (< $c 2) (inc $c 1) <PAUSING>)))
  1 - (do ((set <c=counter> 0) (stage player (end (>= $c 2)) (inc $c 1) <PAUSING>)))
  2 - (do ((<BOOL> <leave>) <PAUSING>))
  1 - (all <CROWD> <bind PLAYER> (do ((<BOOL> <leave>) <calm STMT>)))
  2 - <named PAUSING>
ANSWERS
  1 ! (do ((turn pass) <calm STMT>)) <OPTION>
  1 ! (do ((turn pass) <calm STMT>)) (any <seen> <bind CARD> <PLAY>)
KEPT_EACH
  3 ! (top <n=positive> <c=PILE>) <bind CARD> ? (>= (size $c) $n)
  2 ! <c=SEEN_VIEW> <bind CARD> ? (< (size $c) 5)
  2 ! (other player) <bind PLAYER>
  1 ! (range 1 .. (% <COUNTER> 3)) <bind INT>
  1 ! (RED, BLUE) <bind STR>
  1 ! <indexed> <bind PILE>
  1 ! <SOME_TEAMS> <bind TEAM>
SOME_TEAMS
  1 ! (filter team <bind TEAM> (> <COUNTER> 0))
KEPT
  4 ! <VIEW> <bind VIEW>
  4 ! <CARD> <bind CARD>
  2 ! <PILE> <bind PILE>
  1 ! <MEM> <bind MEM>
  2 ! (+ <COUNTER> (size <PILE>)) <bind INT>
  1 ! (score <CARD> using (game points RANKS)) <bind INT>
  1 ! (cardatt SUIT <MAYBE_CARD>) <bind STR>
  1 ! <LABEL> <bind STR>
  1 ! (> <COUNTER> 0) <bind BOOL>
  2 ! (next player) <bind PLAYER>
  1 ! (other player) <bind PLAYERS>
""")
