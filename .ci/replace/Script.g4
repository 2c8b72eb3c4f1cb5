// Left recursion and choices that need long lookahead make ANTLR fill its tables. The alternatives have no labels, since
// ANTLR would write their classes in HashMap's unspecified order.
grammar Script;

script : statement* EOF ;

statement
    : type name=NAME '(' (parameters+=parameter (',' parameters+=parameter)*)? ')' block
    | type name=NAME ('=' value=expression)? ';'
    | 'if' '(' expression ')' then=statement ('else' otherwise=statement)?
    | 'while' '(' expression ')' statement
    | 'return' expression? ';'
    | block
    | expression ';'
    ;

block : '{' statement* '}' ;
parameter : type NAME ;
type : NAME ('<' type (',' type)* '>')? ('[' ']')* ;

expression
    : expression '.' NAME
    | expression '[' expression ']'
    | expression '(' (arguments+=expression (',' arguments+=expression)*)? ')'
    | '(' type ')' expression
    | op=('-' | '!') expression
    | left=expression op=('*' | '/' | '%') right=expression
    | left=expression op=('+' | '-') right=expression
    | left=expression op=('<' | '>' | '==' | '!=') right=expression
    | <assoc=right> expression '?' expression ':' expression
    | <assoc=right> expression '=' expression
    | '(' expression ')'
    | (NAME | NUMBER | TEXT)
    ;

NAME : [\p{Letter}_] [\p{Letter}0-9_]* ;
NUMBER : [0-9]+ ('.' [0-9]+)? ;
TEXT : '"' ('\\' . | ~["\\])* '"' ;
COMMENT : '/*' .*? '*/' -> channel(HIDDEN) ;
SPACE : [ \t\r\n]+ -> skip ;
