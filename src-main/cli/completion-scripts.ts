/** Each asks `belfry __complete` for one candidate a line, and offers file names when there is none. */
export const COMPLETION_SCRIPTS = {
  bash: `_belfry() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do
    if [[ $COMP_LINE == *[\\"\\']"$2" && $word != *[\\$\\\`\\\\\\"\\'!]* ]]; then COMPREPLY+=("$word"); else COMPREPLY+=("$(printf %q "$word")"); fi
  done < <(belfry __complete -- "\${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
}
complete -o default -F _belfry belfry`,
  zsh: `_belfry() {
  local -a found
  found=(\${(f)"$(belfry __complete -- "\${words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _belfry belfry`,
  fish: `complete -c belfry -a '(belfry __complete -- (commandline -cp) 2>/dev/null)'`,
  powershell: `Register-ArgumentCompleter -Native -CommandName belfry -ScriptBlock {
  param($word, $ast, $cursor)
  $length = $cursor - $ast.Extent.StartOffset
  belfry __complete '--' $ast.Extent.Text.PadRight($length).Substring(0, $length) 2>$null | ForEach-Object {
    if ($_ -match '^[\\w.-]+$') { $_ }
    else { "'" + [Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($_) + "'" }
  }
}`,
};
