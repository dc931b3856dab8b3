# shellcheck shell=bash disable=SC2154
cannot_tell "there is no way to show this with stock tools: $obstacle"
