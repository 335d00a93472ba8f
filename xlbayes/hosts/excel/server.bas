' xlbayes keeps only xlwings' declarations. Any public procedure of an add-in can be called from
' any workbook's cells, and xlwings' own would let a workbook choose what Python runs.

Public Const MEND As String = "To mend it, close Excel and run the xlbayes installer again. " & _
    "If you used pip, install xlbayes again, and then run: xlbayes install excel"

Private server As Object

Public Function XLPy() As Object
    Dim started As Variant, python As String
    If server Is Nothing Then
        python = InstalledPython()
        If LoadLibrary(Setting("DLL_FOLDER") & "\" & XLPyDLLName) = 0 Then
            Err.Raise 1000, , "The library " & XLPyDLLName & " is missing, or Windows has blocked it."
        End If
        If XLPyDLLActivateAuto(started, ServerCommand(python), 1) <> 0 Then Err.Raise 1000, , started
        Set server = started
    End If
    Set XLPy = server
End Function

Public Sub ForgetServer()
    Set server = Nothing
End Sub

' Nothing in the command comes from a workbook, and -E -P keep its folder off Python's path.
' xlwings would load every library that it can convert for. No cell needs these, and they are slow.
Private Function ServerCommand(ByVal python As String) As String
    Dim q As String
    q = Chr(34)
    ServerCommand = "cmd.exe /D /C " & q & q & python & q & " -E -P -c " & q & _
        "import sys; sys.modules.update(matplotlib=None, pandas=None, PIL=None, polars=None); " & _
        "import xlwings; xlwings.serve('$(CLSID)')" & q & q
End Function

' The ribbon's button. It is a private Sub, so no cell can call it.
Private Sub XlbayesOpenApp(control As IRibbonControl)
    Dim python As String
    On Error GoTo failed
    python = InstalledPython()
    python = Left(python, InStrRev(python, "\")) & "pythonw.exe"
    Shell Chr(34) & python & Chr(34) & " -E -P -m xlbayes app", vbNormalFocus
    Exit Sub
failed:
    MsgBox "xlbayes could not start." & vbLf & vbLf & Err.Description & vbLf & vbLf & MEND, vbExclamation, "xlbayes"
End Sub

Private Function InstalledPython() As String
    Dim python As String
    python = Setting("INTERPRETER_WIN")
    ' A bare name would be sought in the current folder.
    If InStr(python, "\") = 0 Then Err.Raise 1000, , "Its settings name no Python."
    If Not IsThere(python) Then Err.Raise 1000, , "Its Python, " & python & ", has been moved or removed."
    InstalledPython = python
End Function

Private Function Setting(ByVal wanted As String) As String
    Dim file As Integer, key As String, found As String
    file = FreeFile
    Open SettingsFile() For Input As #file
    Do While Not EOF(file)
        Input #file, key, found
        If key = wanted Then Setting = found
    Loop
    Close #file
End Function

' Environ and Open spoil letters outside the system's code page. A folder's short name has none.
Private Function SettingsFile() As String
    Const BELOW As String = "\.xlbayes\xlbayes.conf"
    Dim profile As String
    SettingsFile = Environ("USERPROFILE") & BELOW
    If IsThere(Environ("USERPROFILE") & BELOW) Then Exit Function
    profile = CreateObject("WScript.Shell").ExpandEnvironmentStrings("%USERPROFILE%")
    profile = CreateObject("Scripting.FileSystemObject").GetFolder(profile).ShortPath
    If Not IsThere(profile & BELOW) Then Err.Raise 1000, , "Its settings, " & profile & BELOW & ", are missing."
    SettingsFile = profile & BELOW
End Function

Private Function IsThere(ByVal path As String) As Boolean
    On Error Resume Next
    IsThere = FileLen(path) > 0
End Function
