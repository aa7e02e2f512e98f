" RECYCLE, coloured by the shape of each token. Where two patterns start together, the later one wins.
if exists("b:current_syntax")
  finish
endif
scriptencoding utf-8

syntax case match
syntax match recycleOperator "[-+*%^]\|//\|[<>=!]=\|[<>]"
syntax match recycleName "[A-Z0-9_]\+"
syntax match recycleNumber "-\=\d\+[A-Z0-9_]\@!"
syntax match recycleWord "\l\+\%(-\l\+\)*"
syntax match recycleForm "\%((\s*\)\@20<=\l\+\%(-\l\+\)*"
syntax match recycleVariable "['‘’]\w\+"
syntax match recycleText /"[^"]*"\|[“”„][^“”"]*[“”"]/
syntax match recycleComment ";;.*" contains=@Spell

highlight default link recycleOperator Operator
highlight default link recycleName Constant
highlight default link recycleNumber Number
highlight default link recycleWord Type
highlight default link recycleForm Statement
highlight default link recycleVariable Identifier
highlight default link recycleText String
highlight default link recycleComment Comment

let b:current_syntax = "recycle"
