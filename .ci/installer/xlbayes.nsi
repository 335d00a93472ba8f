; The Windows installer. It copies one folder, and leaves the rest to `xlbayes install`.
; The new folder is unpacked beside the old one, which is kept until every step has succeeded.

Target amd64-unicode
SetCompressor /SOLID lzma
RequestExecutionLevel user
ManifestDPIAware true
ManifestSupportedOS all
AllowSkipFiles off

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include Sections.nsh

!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\xlbayes"
!define NOW "$INSTDIR\runtime"
!define NEW "$INSTDIR\xlbayes.new"
!define OLD "$INSTDIR\xlbayes.old"
!define PROMPT "$SMPROGRAMS\xlbayes command prompt.lnk"
!define ICON "Lib\site-packages\xlbayes\hosts\app\icon.ico"
; Exit codes. NSIS itself gives 1 when the user cancels.
!define FAILED 2
!define IN_USE 3
!define REFUSED 4

Name "xlbayes ${VERSION}"
OutFile "${SETUP}"
InstallDir "$LOCALAPPDATA\Programs\xlbayes"
BrandingText " "
; These come first in the archive, or all of it would be unpacked before the first page.
ReserveFile /plugin System.dll
ReserveFile /plugin nsExec.dll

Var Earlier   ; the folder of the version that is installed, if one is
Var Before    ; the parts that it has, as in "excel app"
Var Touched   ; the parts that this run has changed
Var Ancestor  ; the nearest folder that the installer did not make
Var Swapped   ; whether the new folder is in its place
Var Status    ; the last step's exit code
Var Said      ; and its message

!define MUI_ICON "${ROOT}/xlbayes/hosts/app/icon.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_COMPONENTSPAGE_SMALLDESC
!define MUI_PAGE_HEADER_TEXT "Install xlbayes"
!define MUI_PAGE_HEADER_SUBTEXT "Bayesian updating and signal detection, inside spreadsheets."
!define MUI_COMPONENTSPAGE_TEXT_TOP "xlbayes is installed for you alone, with a Python of its own. \
    Close Excel and LibreOffice, then click Install."
!define MUI_COMPONENTSPAGE_TEXT_COMPLIST "Choose the parts:"
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "xlbayes is installed"
!define MUI_FINISHPAGE_TEXT "Open xlbayes from the Start menu or the desktop. It appears in your browser."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_TEXT "Open xlbayes now"
!define MUI_FINISHPAGE_RUN_FUNCTION OpenApp
!define MUI_FINISHPAGE_LINK "Licences of xlbayes and of what comes with it"
!define MUI_FINISHPAGE_LINK_LOCATION "${NOW}\Licences.txt"
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes xlbayes and its add-ins. Your lessons, classes and \
    analyses stay where they are."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Ends with an exit code, and leaves the reason where a silent run's owner can find it.
!macro Stop code
    FileOpen $0 "$TEMP\xlbayes-setup.log" w
    FileWriteUTF16LE /BOM $0 "$Said$\r$\n"
    FileClose $0
    SetErrorLevel ${code}
    Abort "$Said"
!macroend

!macro Refuse code message
    StrCpy $Said "${message}"
    MessageBox MB_ICONSTOP "$Said" /SD IDOK
    !insertmacro Stop ${code}
!macroend

; A condition for LogicLib: whether a list of parts holds this one.
!macro _Has list part true false
    !insertmacro _LOGICLIB_TEMP
    System::Call 'shlwapi::StrStrW(w "${list}", w "${part}") p .s'
    Pop $_LOGICLIB_TEMP
    StrCmp $_LOGICLIB_TEMP 0 `${false}` `${true}`
!macroend

; Runs a command of xlbayes, and sets $Status and $Said.
!macro Run command
    InitPluginsDir
    Delete "$PLUGINSDIR\said"
    nsExec::ExecToStack '"${NOW}\python.exe" "${NOW}\step.py" "$PLUGINSDIR\said" ${command}'
    Pop $Status
    Pop $Said
    ${If} ${FileExists} "$PLUGINSDIR\said"
        FileOpen $0 "$PLUGINSDIR\said" r
        FileReadUTF16LE $0 $Said
        FileClose $0
    ${Else}
        StrCpy $Said "Python could not be started in ${NOW} ($Status). $Said"
    ${EndIf}
!macroend

; The same, until it succeeds or the user gives up. $Status is 0 if the work is to go on.
!macro Step command
    ${Do}
        DetailPrint "xlbayes ${command}"
        !insertmacro Run "${command}"
        DetailPrint "$Said"
        ${IfThen} $Status == 0 ${|} ${Break} ${|}
        ${If} ${Cmd} `MessageBox MB_ICONEXCLAMATION|MB_RETRYCANCEL "$Said" /SD IDCANCEL IDCANCEL`
            ${Break}
        ${EndIf}
    ${Loop}
!macroend

!macro OnlyOneAtATime
    System::Call 'kernel32::CreateMutexW(p 0, i 0, w "xlbayes-setup") p .r0 ?e'
    Pop $0
    ${If} $0 = 183  ; ERROR_ALREADY_EXISTS
        !insertmacro Refuse ${IN_USE} "xlbayes is already being installed or removed."
    ${EndIf}
!macroend

; Windows lets nobody write to a program or library that is running.
!macro WaitUntilClosed
    check:
    FindFirst $1 $2 "${NOW}\*.dll"
    ${DoWhile} $2 != ""
        FileOpen $0 "${NOW}\$2" a
        ${IfThen} $0 == "" ${|} ${Break} ${|}
        FileClose $0
        FindNext $1 $2
    ${Loop}
    FindClose $1
    ${If} $2 != ""
        StrCpy $Said "xlbayes is in use, so nothing has been changed. Open the app and press Quit, \
            close Excel and LibreOffice, and try again."
        MessageBox MB_ICONEXCLAMATION|MB_RETRYCANCEL "$Said" /SD IDCANCEL IDRETRY check
        !insertmacro Stop ${IN_USE}
    ${EndIf}
!macroend

; Removes the folders that the installer made, as far as they are empty.
!macro RemoveMadeFolders
    SetOutPath $TEMP
    StrCpy $1 $INSTDIR
    ${DoWhile} $1 != $Ancestor
        ${IfThen} $1 == "" ${|} ${Break} ${|}
        RMDir $1
        ${GetParent} $1 $1
    ${Loop}
!macroend

; A virus scanner may hold new files for some seconds. Sets the error flag if it never succeeds.
!macro Move from to
    ${For} $1 1 20
        ClearErrors
        Rename "${from}" "${to}"
        ${IfNot} ${Errors}
            ${Break}
        ${EndIf}
        Sleep 500
        SetErrors
    ${Next}
!macroend

Section "The app" App
    SectionIn RO
    !insertmacro WaitUntilClosed
    RMDir /r "${NEW}"
    RMDir /r "${OLD}"
    SetOutPath "${NEW}"
    File /r "${RUNTIME}/*"
    SetOutPath $TEMP
    ClearErrors
    ${If} ${FileExists} "${NOW}"
        !insertmacro Move "${NOW}" "${OLD}"
    ${EndIf}
    ${IfNot} ${Errors}
        !insertmacro Move "${NEW}" "${NOW}"
    ${EndIf}
    ${If} ${Errors}
        !insertmacro Refuse ${IN_USE} "Another program is using ${NOW}. Close it, and try again."
    ${EndIf}
    StrCpy $Swapped yes
SectionEnd

Section "Excel add-in" Excel
SectionEnd

Section "LibreOffice Calc extension" Calc
SectionEnd

; Brings a part into line with its tick.
!macro Apply part section options
    ${If} ${SectionIsSelected} ${section}
        !insertmacro Step "install ${part} ${options}"
    ${ElseIf} $Before Has ${part}
        !insertmacro Step "uninstall ${part}"
    ${Else}
        StrCpy $Status unchanged
    ${EndIf}
    ${If} $Status == 0
        StrCpy $Touched "$Touched ${part}"
    ${ElseIf} $Status != unchanged
        !insertmacro Stop ${FAILED}
    ${EndIf}
!macroend

Section -Parts
    !insertmacro Apply excel ${Excel} ""
    !insertmacro Apply calc ${Calc} ""
    StrCpy $R0 ""
    ${IfThen} $Before Has app ${|} StrCpy $R0 --force ${|}  ; Windows itself rewrites shortcuts
    !insertmacro Apply app ${App} $R0

    SetOutPath $PROFILE  ; where the prompt starts
    CreateShortcut "${PROMPT}" "$SYSDIR\cmd.exe" '/D /S /K ""${NOW}\prompt.cmd""' "${NOW}\${ICON}"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    WriteRegStr HKCU "${KEY}" DisplayName xlbayes
    WriteRegStr HKCU "${KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${KEY}" DisplayIcon "${NOW}\${ICON}"
    WriteRegStr HKCU "${KEY}" InstallLocation $INSTDIR
    WriteRegStr HKCU "${KEY}" Ancestor $Ancestor
    WriteRegStr HKCU "${KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    ; An uninstaller starts a copy of itself and does not wait. A copy of our own gives the exit code.
    StrCpy $0 '"%TEMP%\xlbayes-uninstall.exe"'
    WriteRegStr HKCU "${KEY}" QuietUninstallString \
        '"$SYSDIR\cmd.exe" /D /S /C "copy /Y "$INSTDIR\uninstall.exe" $0 && $0 /S _?=$INSTDIR"'
    SectionGetSize ${App} $0
    WriteRegDWORD HKCU "${KEY}" EstimatedSize $0
    WriteRegDWORD HKCU "${KEY}" NoModify 1
    WriteRegDWORD HKCU "${KEY}" NoRepair 1
    RMDir /r "${OLD}"
SectionEnd

!macro TakeBack part
    ${If} $Touched Has ${part}
    ${AndIfNot} $Before Has ${part}
        !insertmacro Run "uninstall ${part}"
    ${EndIf}
!macroend

!macro PutBack part
    ${If} $Touched Has ${part}
    ${AndIf} $Before Has ${part}
        !insertmacro Run "install ${part}"
    ${EndIf}
!macroend

; Puts everything back as it was.
Function .onInstFailed
    SetOutPath $TEMP
    !insertmacro TakeBack excel
    !insertmacro TakeBack calc
    ${If} $Swapped == yes
        RMDir /r "${NOW}"
    ${EndIf}
    Rename "${OLD}" "${NOW}"
    RMDir /r "${NEW}"
    !insertmacro PutBack excel
    !insertmacro PutBack calc
    ${If} $Earlier == ""
        !insertmacro RemoveMadeFolders
    ${EndIf}
FunctionEnd

; Ticks a part as /EXCEL=yes or /EXCEL=no says, or else as it is now.
!macro Choose part section
    ${GetParameters} $0
    ClearErrors
    ${GetOptions} $0 "/${part}=" $1
    ${If} ${Errors}
        ${If} $Earlier != ""
        ${AndIfNot} $Before Has ${part}
            !insertmacro UnselectSection ${section}
        ${EndIf}
    ${ElseIf} $1 == yes
        !insertmacro SelectSection ${section}
    ${ElseIf} $1 == no
        !insertmacro UnselectSection ${section}
    ${Else}
        !insertmacro Refuse ${REFUSED} "Write /${part}=yes or /${part}=no."
    ${EndIf}
!macroend

Function .onInit
    !insertmacro OnlyOneAtATime
    Delete "$TEMP\xlbayes-setup.log"
    ReadRegStr $Earlier HKCU "${KEY}" InstallLocation
    ${If} $Earlier != ""
        StrCpy $INSTDIR $Earlier
        ReadRegStr $Ancestor HKCU "${KEY}" Ancestor
        !insertmacro Run parts
        StrCpy $Before "excel"  ; if the old version no longer runs, the usual choice is offered
        ${IfThen} $Status == 0 ${|} StrCpy $Before $Said ${|}
    ${Else}
        ${If} ${FileExists} "${NOW}"
        ${OrIf} ${FileExists} "$INSTDIR\uninstall.exe"
            !insertmacro Refuse ${REFUSED} "$INSTDIR already has a runtime folder or an uninstaller. \
                Move them away, or choose another folder with /D=."
        ${EndIf}
        StrCpy $Ancestor $INSTDIR
        ${DoUntil} ${FileExists} "$Ancestor\*.*"
            ${GetParent} $Ancestor $Ancestor
            ${IfThen} $Ancestor == "" ${|} ${Break} ${|}
        ${Loop}
    ${EndIf}

    SearchPath $0 unopkg.com
    ${If} $0 == ""
    ${AndIfNot} ${FileExists} "$PROGRAMFILES64\LibreOffice\program\unopkg.*"
        !insertmacro UnselectSection ${Calc}
        SectionSetText ${Calc} ""
    ${EndIf}
    !insertmacro Choose excel ${Excel}
    !insertmacro Choose calc ${Calc}
FunctionEnd

Function OpenApp
    ExecShell "" "$SMPROGRAMS\xlbayes.lnk"
FunctionEnd

!insertmacro MUI_FUNCTION_DESCRIPTION_BEGIN
    !insertmacro MUI_DESCRIPTION_TEXT ${App} "Make a lesson, run a class or analyse data, in your browser."
    !insertmacro MUI_DESCRIPTION_TEXT ${Excel} "Functions such as =SDT_HIT(1,0) in every Excel workbook."
    !insertmacro MUI_DESCRIPTION_TEXT ${Calc} "The same functions in LibreOffice Calc."
!insertmacro MUI_FUNCTION_DESCRIPTION_END

!macro Remove part options
    ${If} $Before Has ${part}
        !insertmacro Step "uninstall ${part} ${options}"
        ${If} $Status != 0
            !insertmacro Stop ${FAILED}
        ${EndIf}
    ${EndIf}
!macroend

Section Uninstall
    !insertmacro OnlyOneAtATime
    ReadRegStr $0 HKCU "${KEY}" InstallLocation
    ${If} $0 != $INSTDIR
        !insertmacro Refuse ${REFUSED} "xlbayes is not installed in $INSTDIR for this user."
    ${EndIf}
    ReadRegStr $Ancestor HKCU "${KEY}" Ancestor
    SetOutPath $TEMP
    !insertmacro WaitUntilClosed
    !insertmacro Run parts
    ${If} $Status != 0
        !insertmacro Refuse ${FAILED} "$Said Run the installer again to mend xlbayes, then remove it."
    ${EndIf}
    StrCpy $Before $Said
    !insertmacro Remove excel ""
    !insertmacro Remove calc ""
    !insertmacro Remove app --force
    Delete "${PROMPT}"
    RMDir /r "${NOW}"
    RMDir /r "${NEW}"
    RMDir /r "${OLD}"
    DeleteRegKey HKCU "${KEY}"
    Delete "$INSTDIR\uninstall.exe"
    !insertmacro RemoveMadeFolders
    ${If} ${FileExists} "${NOW}"
        !insertmacro Refuse ${IN_USE} "xlbayes is removed, but for files in use. Delete ${NOW} later."
    ${EndIf}
SectionEnd
