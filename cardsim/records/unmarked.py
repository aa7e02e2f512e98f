"""Knowing the report files of release 0.1.0, which marked none of them, by how they begin."""

from __future__ import annotations

import re
from pathlib import PurePath

_CELL = rb'(?:"(?:[^"]|"")*"|[^",\r\n]*)'
_INTERVAL = rb"(?:,(?P<measure>[^,\r\n]+),(?P=measure)_low,(?P=measure)_high)"

_HEADINGS = {
    "by_game": rb"game,player,games,win_share,rating,low,high",
    "candidates": rb"(?:\w+,)+games,front" + _INTERVAL + rb"*,flaw",
    "cards": rb"when,cards,held,win_share,effect,low,high,verdict|(?=\r\n\Z)",
    "differences": rb"variant,measure,baseline,value,change,low,high,verdict",
    "experiments": rb"game,experiment,games,finished,unfinished,failed,rollouts,failed_rollouts",
    "flows": rb"game,from_owner,from_name,from_sight,to_owner,to_name,to_sight,kind,cards",
    "form": rb"day,player,form",
    "games": rb"game,seats,deals,games,finished,unfinished,failed",
    "gaps": rb"player,opponent,meetings,gap,low,high",
    "handicap": rb"stage,value,finished,win_share,low,high,ratio",
    # The first player heads a column and a row, and has no share against themselves.
    "head_to_head": rb"player,(" + _CELL + rb")(?:," + _CELL + rb")*(?=\r\n\1,[,\r\n])",
    "history": rb"games,player,elo,dynamo,win_ratio,weighted_win_ratio,"
    rb"(?:croco,puzzle_duel,form_sensitive,)?openskill",
    "judge": rb"system,log_loss,low,high,behind_best,auc,gini,calibration_error",
    "measures": rb"game,seats,order,order_low,order_high" + _INTERVAL + rb"+",
    "options": rb"game,decision,games,mean_options,percentile_10,percentile_90",
    "scores": rb"game,player,score,games",
    "seat_effects": rb"game,seat,side,win_share,advantage,low,high",
    "sites": rb"kind,line,column,pick,remark(?:,[a-z_]+)*|(?=\r\n\Z)",
    "standings": rb"player,games,win_share,rating,low,high(?:,forfeits)?",
    "trends": rb"game,place,share_played,scaled_rank",
    "win_shares": rb"game,seat,win_share,low,high",
}
_PAGE = (
    rb'<!doctype html>\s+<html lang="en">\s+<head>\s+<meta charset="utf-8">\s+<meta name="viewport"[^>]*>\s+'
    rb'<meta http-equiv="Content-Security-Policy"[^>]*>\s+<link rel="icon" href="data:,">\s+'
    rb"<title>[^<]* \xc2\xb7 cardsim</title>"
)
_BY_SUFFIX = {
    ".html": _PAGE,
    ".htm": _PAGE,
    ".svg": rb'<svg xmlns:xlink="http://www.w3.org/1999/xlink" width="346pt" height="\d+pt" viewBox="0 0 346',
    ".png": rb"(?s)\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x03\xc1....\x08\x03",  # 961 wide, with a palette
    ".json": rb'\{\s*"format": "cardsim-ratings",\s*"version": 1\b',
}


def is_of_first_release(name: str, data: bytes) -> bool:
    path = PurePath(name.lower())
    if path.suffix == ".csv" and path.stem in _HEADINGS:
        return bool(re.match(rb"(?:%s)\r\n" % _HEADINGS[path.stem], data))
    return path.suffix in _BY_SUFFIX and bool(re.match(_BY_SUFFIX[path.suffix], data))
